// A stand-in for the vendor's ap_int.h: as much as Placemat's exports use, with the same widths of results.
#pragma once
#include <cmath>
#include <cstdint>
#include <type_traits>

namespace stand_in {

// A two's complement integer, wide enough for any result that the vendor's header allows by default.
struct Big {
  static const int LIMBS = 17;
  uint64_t limbs[LIMBS];

  Big(uint64_t low = 0, bool is_negative = false) {
    for (uint64_t &limb : limbs) limb = is_negative ? ~0ull : 0;
    limbs[0] = low;
  }
  bool is_negative() const { return limbs[LIMBS - 1] >> 63; }
  bool bit(int at) const { return limbs[at / 64] >> at % 64 & 1; }
  uint64_t limb(int at) const { return at < 0 ? 0 : at < LIMBS ? limbs[at] : is_negative() ? ~0ull : 0; }

  // To the left, or for a negative amount to the right.
  Big shifted(int amount) const {
    Big result;
    const int whole = amount >> 6, part = amount & 63;
    for (int at = 0; at < LIMBS; at++)
      result.limbs[at] = limb(at - whole) << part | (part ? limb(at - whole - 1) >> (64 - part) : 0);
    return result;
  }

  Big wrapped(int width, bool is_signed) const {
    Big result = *this;
    const uint64_t fill = is_signed && bit(width - 1) ? ~0ull : 0, kept = (1ull << width % 64) - 1;
    result.limbs[width / 64] = (limbs[width / 64] & kept) | (fill & ~kept);
    for (int at = width / 64 + 1; at < LIMBS; at++) result.limbs[at] = fill;
    return result;
  }
};

#define STAND_IN_BITWISE(op)                                        \
  inline Big operator op(Big x, const Big &y) {                     \
    for (int at = 0; at < Big::LIMBS; at++) x.limbs[at] op##= y.limbs[at]; \
    return x;                                                       \
  }
STAND_IN_BITWISE(&)
STAND_IN_BITWISE(|)
STAND_IN_BITWISE(^)

inline Big operator+(Big x, const Big &y) {
  unsigned __int128 carry = 0;
  for (int at = 0; at < Big::LIMBS; at++, carry >>= 64) x.limbs[at] = carry = carry + x.limbs[at] + y.limbs[at];
  return x;
}

inline Big operator-(const Big &x, const Big &y) { return x + (y ^ Big(~0ull, true)) + Big(1); }

inline Big operator*(const Big &x, const Big &y) {
  Big product;
  for (int i = 0; i < Big::LIMBS; i++) {
    unsigned __int128 carry = 0;
    for (int j = 0; x.limbs[i] != 0 && i + j < Big::LIMBS; j++, carry >>= 64)
      product.limbs[i + j] = carry = carry + product.limbs[i + j] + (unsigned __int128)x.limbs[i] * y.limbs[j];
  }
  return product;
}

inline int compare(const Big &x, const Big &y) {
  if (x.is_negative() != y.is_negative()) return x.is_negative() ? -1 : 1;
  for (int at = Big::LIMBS - 1; at >= 0; at--)
    if (x.limbs[at] != y.limbs[at]) return x.limbs[at] < y.limbs[at] ? -1 : 1;
  return 0;
}

inline int length(const Big &x) {
  int at = Big::LIMBS - 1;
  while (at >= 0 && x.limbs[at] == 0) at--;
  return at < 0 ? 0 : 64 * at + 64 - __builtin_clzll(x.limbs[at]);
}

// It truncates, and like the vendor's it does not survive a zero divisor.
inline Big operator/(Big x, const Big &y) {
  if (length(y) == 0) __builtin_trap();
  if (x.is_negative()) return Big() - (Big() - x) / y;
  if (y.is_negative()) return Big() - x / (Big() - y);
  Big quotient;
  for (int at = length(x) - length(y); at >= 0; at--) {
    if (compare(x, y.shifted(at)) < 0) continue;
    x = x - y.shifted(at);
    quotient.limbs[at / 64] |= 1ull << at % 64;
  }
  return quotient;
}

inline Big operator%(const Big &x, const Big &y) { return x - x / y * y; }

template <typename T> using Integral = typename std::enable_if<std::is_integral<T>::value, int>::type;

template <int W, bool S> struct Integer {
  static_assert(W > 0 && W <= 1024, "wider than AP_INT_MAX_W");
  Big value;

  Integer() {}
  explicit Integer(const Big &exact) : value(exact.wrapped(W, S)) {}
  template <int V, bool R> Integer(const Integer<V, R> &x) : Integer(x.value) {}
  template <typename T, Integral<T> = 0> Integer(T x) : Integer(Big(uint64_t(x), x < T(0))) {}
  Integer(double x) {
    int exponent = 0;
    const Big magnitude(std::isfinite(x) ? uint64_t(std::ldexp(std::frexp(std::fabs(x), &exponent), 53)) : 0);
    value = (x < 0 ? Big() - magnitude.shifted(exponent - 53) : magnitude.shifted(exponent - 53)).wrapped(W, S);
  }
  // Only "0x..." in radix 16.
  Integer(const char *digits, int radix) {
    for (digits += 2; *digits; digits++) value = value * Big(radix) + Big(*digits - (*digits > '9' ? 'a' - 10 : '0'));
    value = value.wrapped(W, S);
  }

  operator typename std::conditional<S, long long, unsigned long long>::type() const { return value.limbs[0]; }
  uint64_t to_uint64() const { return value.limbs[0]; }
  int countLeadingZeros() const { return W - length(value.wrapped(W, false)); }

  Integer<W + 1, true> operator-() const { return Integer<W + 1, true>(Big() - value); }
  Integer operator~() const { return Integer(value ^ Big(~0ull, true)); }
  Integer operator<<(int amount) const { return Integer(value.shifted(amount)); }
  Integer operator>>(int amount) const { return Integer(value.shifted(-amount)); }
  void operator++(int) { *this = Integer(value + Big(1)); }
};

template <typename T> using Like = Integer<std::is_same<T, bool>::value ? 1 : 8 * sizeof(T), std::is_signed<T>::value>;

// The bits that hold either operand.
constexpr int common(int w, bool s, int v, bool r) { return w + (r && !s) > v + (s && !r) ? w + (r && !s) : v + (s && !r); }

#define STAND_IN_MIXED(op)                                                              \
  template <int W, bool S, typename T, Integral<T> = 0>                                 \
  auto operator op(const Integer<W, S> &x, T y) { return x op Like<T>(y); }             \
  template <int W, bool S, typename T, Integral<T> = 0>                                 \
  auto operator op(T x, const Integer<W, S> &y) { return Like<T>(x) op y; }

#define STAND_IN_ARITHMETIC(op, width, is_signed)                                       \
  template <int W, bool S, int V, bool R>                                               \
  auto operator op(const Integer<W, S> &x, const Integer<V, R> &y) {                    \
    return Integer<(width), (is_signed)>(x.value op y.value);                           \
  }                                                                                     \
  STAND_IN_MIXED(op)

#define STAND_IN_RELATION(op)                                                           \
  template <int W, bool S, int V, bool R>                                               \
  bool operator op(const Integer<W, S> &x, const Integer<V, R> &y) { return compare(x.value, y.value) op 0; } \
  STAND_IN_MIXED(op)

STAND_IN_ARITHMETIC(+, common(W, S, V, R) + 1, S || R)
STAND_IN_ARITHMETIC(-, common(W, S, V, R) + 1, true)
STAND_IN_ARITHMETIC(*, W + V, S || R)
STAND_IN_ARITHMETIC(/, W + R, S || R)
STAND_IN_ARITHMETIC(%, W < V + (S && !R) ? W : V + (S && !R), S)
STAND_IN_ARITHMETIC(&, common(W, S, V, R), S || R)
STAND_IN_ARITHMETIC(|, common(W, S, V, R), S || R)
STAND_IN_ARITHMETIC(^, common(W, S, V, R), S || R)
STAND_IN_RELATION(==)
STAND_IN_RELATION(!=)
STAND_IN_RELATION(<)
STAND_IN_RELATION(<=)
STAND_IN_RELATION(>)
STAND_IN_RELATION(>=)

}  // namespace stand_in

template <int W> using ap_int = stand_in::Integer<W, true>;
template <int W> using ap_uint = stand_in::Integer<W, false>;
