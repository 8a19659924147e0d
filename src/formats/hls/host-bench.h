#include <ap_int.h>
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

// Buffers are little-endian bytes, written in hexadecimal. Each nest sees them as elements of its own types.
namespace bench {

typedef std::vector<uint8_t> Bytes;

inline Bytes bytes(const std::string &hex, size_t size = 0) {
  Bytes all(std::max(size, hex.size() / 2));
  for (size_t at = 0; at < hex.size(); at += 2) all[at / 2] = std::stoi(hex.substr(at, 2), nullptr, 16);
  return all;
}

template <typename T> void load(T &x, const uint8_t *from, int size) {
  x = 0;
  while (size-- > 0) x = T(x * 256 + from[size]);
}

template <typename T> void store(T x, uint8_t *to, int size) {
  for (int at = 0; at < size; at++) to[at] = uint8_t(x >> (8 * at));
}

inline void load(float &x, const uint8_t *from, int size) { std::memcpy(&x, from, size); }
inline void load(double &x, const uint8_t *from, int size) { std::memcpy(&x, from, size); }
inline void store(float x, uint8_t *to, int size) { std::memcpy(to, &x, size); }
inline void store(double x, uint8_t *to, int size) { std::memcpy(to, &x, size); }

// A buffer's elements, of `size` bytes each. Those that change are written back when it goes out of scope.
template <typename T> struct View {
  Bytes &buffer;
  const int size;
  const size_t count;
  T *const elements;

  View(Bytes &buffer, int size) : buffer(buffer), size(size), count(buffer.size() / size), elements(new T[2 * count]) {
    for (size_t at = 0; at < 2 * count; at++) load(elements[at], &buffer[at % count * size], size);
  }

  ~View() {
    for (size_t at = 0; at < count; at++) {
      uint8_t now[16], before[16];
      store(elements[at], now, size);
      store(elements[count + at], before, size);
      if (std::memcmp(now, before, size) != 0) std::memcpy(&buffer[at * size], now, size);
    }
    delete[] elements;
  }

  T *at(long position) { return elements + position; }
};

// For a port that a mode does not use.
template <typename T> T *unused() {
  static T element = 0;
  return &element;
}

inline int report(const char *op, bool is_right) {
  std::printf("%s %s\n", is_right ? "ok" : "WRONG", op);
  return !is_right;
}

// Of each stretch of `period` bits, only the first `used` count: the rest is a plane's padding.
inline int check_bits(const char *op, const Bytes &result, const Bytes &expected, size_t used, size_t period) {
  bool is_right = true;
  for (size_t bit = 0; bit < 8 * expected.size(); bit++)
    if (bit % period < used && ((result[bit / 8] ^ expected[bit / 8]) >> bit % 8 & 1)) is_right = false;
  return report(op, is_right);
}

// Only the last digits of functions such as exp may differ.
template <typename Float> int check_floats(const char *op, const Bytes &result, const Bytes &expected) {
  bool is_right = true;
  for (size_t at = 0; at < expected.size(); at += sizeof(Float)) {
    Float x, y;
    load(x, &result[at], sizeof x);
    load(y, &expected[at], sizeof y);
    const double tolerance = (sizeof x == 4 ? 1e-6 : 1e-12) * std::fabs(x);
    if (x != y && (x == x || y == y) && !(std::fabs(x - y) <= tolerance)) is_right = false;
  }
  return report(op, is_right);
}

}  // namespace bench
