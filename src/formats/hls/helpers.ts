// What the loop IR has and C++ lacks. An export holds only those that it calls, in this order.

const HELPERS = {
  quotient: `// A zero divisor gives zero, and the one quotient that overflows wraps.
template <typename T> static T quotient(T x, T y) {
  return y == 0 ? T(0) : y < 0 && y == T(-1) ? T(-x) : T(x / y);
}`,
  remainder_of: `// It has the sign of x. A zero divisor gives zero.
template <typename T> static T remainder_of(T x, T y) {
  if (y == 0 || (y < 0 && y == T(-1))) return T(0);
#ifdef __SYNTHESIS__
  return T(x % y);
#else
  // In C simulation, the % of the vendor's open headers is wrong for some operands of more than 64 bits.
  return T(x - T(x / y) * y);
#endif
}`,
  floor_quotient: `// Python's //.
template <typename T> static T floor_quotient(T x, T y) {
  const bool is_above = remainder_of(x, y) != 0 && (x < 0) != (y < 0);
  return T(quotient(x, y) - (is_above ? 1 : 0));
}`,
  modulo: `// Python's %, which has the sign of y.
template <typename T> static T modulo(T x, T y) {
  const T rest = remainder_of(x, y);
  return rest != 0 && (x < 0) != (y < 0) ? T(rest + y) : rest;
}`,
  to_float: `// The nearest float to an integer of more than 64 bits. The lowest bit kept stands for all that are dropped.
template <typename Float, int W> static Float to_float(ap_uint<W> x) {
  const int excess = W - 64 - int(x.countLeadingZeros());
  const int shift = excess > 0 ? excess : 0;
  const ap_uint<W> top = x >> shift;
  return std::ldexp(Float(uint64_t(top.to_uint64()) | (ap_uint<W>(top << shift) != x)), shift);
}

template <typename Float, int W> static Float to_float(ap_int<W> x) {
  const Float magnitude = to_float<Float>(x < 0 ? ap_uint<W>(-x) : ap_uint<W>(x));
  return x < 0 ? -magnitude : magnitude;
}`,
  bit_cast: `template <typename To, typename From> static To bit_cast(From x) {
  union { From from; To to; } both;
  both.from = x;
  return both.to;
}`,
  from_bits: `template <typename Fixed> static Fixed from_bits(ap_uint<Fixed::width> bits) {
  Fixed x;
  x.range() = bits;
  return x;
}`,
};

export type Helper = keyof typeof HELPERS;

const NEEDS: Partial<Record<Helper, readonly Helper[]>> = {
  floor_quotient: ["quotient", "remainder_of"],
  modulo: ["remainder_of"],
};

export function helperLines(called: ReadonlySet<Helper>): string[] {
  const all = new Set<string>([...called].flatMap((helper) => [helper, ...(NEEDS[helper] ?? [])]));
  return Object.entries(HELPERS).flatMap(([name, text]) => (all.has(name) ? [text, ""] : []));
}
