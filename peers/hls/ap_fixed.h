// A stand-in for the vendor's ap_fixed.h. Exports compute on raw bits, so it only has to hold them.
#pragma once
#include "ap_int.h"

enum ap_q_mode { AP_RND, AP_RND_ZERO, AP_RND_MIN_INF, AP_RND_INF, AP_RND_CONV, AP_TRN, AP_TRN_ZERO };
enum ap_o_mode { AP_SAT, AP_SAT_ZERO, AP_SAT_SYM, AP_WRAP };

namespace stand_in {

template <int W, int I, bool S, ap_q_mode Q, ap_o_mode O> struct Fixed {
  static const int width = W;
  ap_uint<W> bits;

  Fixed(int whole = 0) : bits(Big(whole, whole < 0).shifted(W - I)) {}
  ap_uint<W> &range() { return bits; }
  const ap_uint<W> &range() const { return bits; }
  bool operator==(const Fixed &other) const { return bits == other.bits; }
};

}  // namespace stand_in

template <int W, int I, ap_q_mode Q = AP_TRN, ap_o_mode O = AP_WRAP> using ap_fixed = stand_in::Fixed<W, I, true, Q, O>;
template <int W, int I, ap_q_mode Q = AP_TRN, ap_o_mode O = AP_WRAP> using ap_ufixed = stand_in::Fixed<W, I, false, Q, O>;
