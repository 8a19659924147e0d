#include <ap_fixed.h>
#include <ap_int.h>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <string>

// Values are written in decimal, and fixed point as its raw integer.
namespace bench {

template <typename T> void parse(T &x, const std::string &word) {
  const int sign = word[0] == '-' ? -1 : 1;
  x = 0;
  for (size_t at = sign < 0; at < word.size(); at++) x = T(x * 10 + sign * (word[at] - '0'));
}

template <int W, int I, ap_q_mode Q, ap_o_mode O> void parse(ap_fixed<W, I, Q, O> &x, const std::string &word) {
  ap_uint<W> bits;
  parse(bits, word);
  x.range() = bits;
}

template <int W, int I, ap_q_mode Q, ap_o_mode O> void parse(ap_ufixed<W, I, Q, O> &x, const std::string &word) {
  ap_uint<W> bits;
  parse(bits, word);
  x.range() = bits;
}

inline void parse(float &x, const std::string &word) { x = std::strtof(word.c_str(), nullptr); }
inline void parse(double &x, const std::string &word) { x = std::strtod(word.c_str(), nullptr); }

// Only the last digits of functions such as exp may differ.
inline bool near(double x, double y, double tolerance) {
  return x == y || (x != x && y != y) || std::fabs(x - y) <= tolerance * (1 + std::fabs(x));
}

template <typename T> bool same(const T &x, const T &y) { return x == y; }
inline bool same(float x, float y) { return near(x, y, 1e-6); }
inline bool same(double x, double y) { return near(x, y, 1e-12); }

template <typename T> void fill(T *elements, const char *text) {
  std::istringstream words(text);
  for (std::string word; words >> word;) parse(*elements++, word);
}

template <typename T> int differences(const char *name, const T *elements, const char *text) {
  std::istringstream words(text);
  int count = 0, index = 0;
  for (std::string word; words >> word; index++) {
    T expected;
    parse(expected, word);
    if (!same(elements[index], expected) && count++ < 10)
      std::printf("%s: element %d should be %s\n", name, index, word.c_str());
  }
  return count;
}

}  // namespace bench
