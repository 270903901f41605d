#include "core/base/exact_math.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

namespace animate::exact {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

// The unevaluated sum high + low, with about 106 significant bits. `high` is the rounded sum.
struct DoubleDouble {
  double high = 0;
  double low = 0;
};

constexpr DoubleDouble half_pi{0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};
constexpr DoubleDouble ln_2{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
constexpr DoubleDouble log2_e{0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56};
constexpr DoubleDouble one_third{0x1.5555555555555p-2, 0x1.5555555555555p-56};

// Dekker's error-free sum. Requires |larger| >= |smaller|, or `larger` to be 0.
DoubleDouble add_ordered(double larger, double smaller) {
  const double sum = larger + smaller;
  return {sum, smaller - (sum - larger)};
}

// Knuth's error-free sum.
DoubleDouble add_exactly(double a, double b) {
  const double sum = a + b;
  const double rounded_b = sum - a;
  return {sum, (a - (sum - rounded_b)) + (b - rounded_b)};
}

// Dekker's error-free product, for factors below 2^996. Not every processor has an FMA.
DoubleDouble multiply_exactly(double a, double b) {
  const auto split_significand = [](double x) {
    const double scaled = x * (0x1p27 + 1);
    const double high = scaled - (scaled - x);
    return std::array{high, x - high};
  };
  const auto [a_high, a_low] = split_significand(a);
  const auto [b_high, b_low] = split_significand(b);
  const double product = a * b;
  return {product, a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low};
}

DoubleDouble operator-(DoubleDouble a) {
  return {-a.high, -a.low};
}

DoubleDouble operator+(DoubleDouble a, DoubleDouble b) {
  const DoubleDouble sum = add_exactly(a.high, b.high);
  return add_ordered(sum.high, sum.low + (a.low + b.low));
}

DoubleDouble operator*(DoubleDouble a, DoubleDouble b) {
  const DoubleDouble product = multiply_exactly(a.high, b.high);
  return add_ordered(product.high, product.low + (a.high * b.low + a.low * b.high));
}

DoubleDouble operator/(DoubleDouble a, DoubleDouble b) {
  const double quotient = a.high / b.high;
  return add_ordered(quotient, (a + -(b * DoubleDouble{quotient})).high / b.high);
}

// Taylor coefficients 1 / n! for n = first, first + step, ...
template <size_t Count>
consteval std::array<double, Count> make_inverse_factorials(int first, int step) {
  std::array<double, Count> coefficients{};
  double factorial = 1;  // exact up to 22!
  for (int index = 0, n = 1; index < static_cast<int>(Count); ++n) {
    factorial *= n;
    if (n == first + index * step) coefficients[index++] = 1 / factorial;
  }
  return coefficients;
}

// Taylor coefficients 1 / n for n = first, first + 2, ...
template <size_t Count>
consteval std::array<double, Count> make_odd_reciprocals(int first) {
  std::array<double, Count> coefficients{};
  for (size_t i = 0; i < Count; ++i) coefficients[i] = 1.0 / static_cast<double>(first + 2 * i);
  return coefficients;
}

// Horner's rule. The constant term is first.
template <size_t Count>
double evaluate_polynomial(const std::array<double, Count>& coefficients, double x) {
  double sum = coefficients.back();
  for (size_t i = Count - 1; i-- > 0;) sum = sum * x + coefficients[i];
  return sum;
}

// quadrant * pi / 2 + remainder, modulo 2 pi, with |remainder| <= pi / 4.
struct ReducedAngle {
  unsigned quadrant = 0;
  DoubleDouble remainder;
};

// Payne-Hanek reduction of finite, non-negative `radians`: an integer product with the 192 bits of
// 2 / pi that affect the result. It keeps 126 fraction bits, of which at most 61 cancel.
ReducedAngle reduce_angle(double radians) {
  if (radians <= half_pi.high / 2) return {0, {radians}};
  if (radians < 0x1p10) {
    // Cody-Waite reduction is faster, and as accurate unless many bits cancel. The first two parts
    // of pi / 2 have at most 33 bits, so their products are exact.
    const auto quadrant = (static_cast<unsigned>(radians * (2 / half_pi.high)) + 1) / 2;
    const double count = quadrant;
    const double head = radians - count * 0x1.921fb544p0;
    if (std::abs(head) > 0x1p-10) {
      const auto [high, low] = add_ordered(head, -count * 0x1.0b4611a6p-34);
      return {quadrant, add_ordered(high, low - count * 0x1.3198a2e037073p-69)};
    }
  }
  // floor(2 / pi * 2^1216), most significant word first.
  static constexpr std::array<uint64_t, 20> two_over_pi{
      0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
      0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e,
      0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
      0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
      0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};
  const auto bits = std::bit_cast<uint64_t>(radians);
  const uint64_t significand = (bits << 12 >> 12) | uint64_t{1} << 52;
  const int exponent = static_cast<int>(bits >> 52) - 1075;
  const int first_bit = exponent + 62;  // earlier bits contribute whole turns
  const auto multiply_word = [&](int offset) {
    const int index = first_bit / 64 + offset;
    const __uint128_t words = __uint128_t{two_over_pi[index]} << 64 | two_over_pi[index + 1];
    return (words << first_bit % 64 >> 64) * significand;
  };
  const __uint128_t quarter_turns =
      (multiply_word(0) << 64) + multiply_word(1) + (multiply_word(2) >> 64);
  const __uint128_t quadrant = (quarter_turns + (__uint128_t{1} << 125)) >> 126;
  const auto fraction = static_cast<__int128_t>(quarter_turns - (quadrant << 126));
  // Each 42-bit part converts exactly.
  const auto convert = [](__int128_t part) {
    return static_cast<double>(static_cast<int64_t>(part));
  };
  constexpr int64_t mask = (int64_t{1} << 42) - 1;
  const DoubleDouble sum =
      add_ordered(convert(fraction >> 84) * 0x1p-42, convert(fraction >> 42 & mask) * 0x1p-84) +
      DoubleDouble{convert(fraction & mask) * 0x1p-126};
  return {static_cast<unsigned>(quadrant), sum * half_pi};
}

// The sine of `angle` plus `quadrant_offset` quarter turns.
DoubleDouble evaluate_sine(const ReducedAngle& angle, unsigned quadrant_offset) {
  static constexpr auto sine_series = make_inverse_factorials<8>(3, 2);
  static constexpr auto cosine_series = make_inverse_factorials<8>(4, 2);
  const unsigned quadrant = angle.quadrant + quadrant_offset;
  const auto [x, x_low] = angle.remainder;
  const auto [square, square_low] = multiply_exactly(x, x);
  DoubleDouble value;
  if (quadrant % 2 == 0) {
    const double series = evaluate_polynomial(sine_series, -square);
    value =
        add_ordered(x, x_low * (1 - square / 2) - x * square_low * series - x * square * series);
  } else {
    const auto [head, head_low] = add_ordered(1, -square / 2);
    value = add_ordered(head, head_low - square_low / 2 - x * x_low +
                                  square * square * evaluate_polynomial(cosine_series, -square));
  }
  return quadrant % 4 < 2 ? value : -value;
}

// For `x` in [0, 1]: atan(x) = atan(c) + atan((x - c) / (1 + x c)), with c a multiple of 1/8.
DoubleDouble evaluate_arctangent(double x) {
  static constexpr std::array<DoubleDouble, 9> arctangents{
      {{0, 0},
       {0x1.fd5ba9aac2f6ep-4, -0x1.cd37686760c17p-59},
       {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
       {0x1.6f61941e4def1p-2, -0x1.c63aae6f6e918p-56},
       {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
       {0x1.1e00babdefeb4p-1, -0x1.928df287a668fp-58},
       {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
       {0x1.700a7c5784634p-1, -0x1.8c34d25aadef6p-56},
       {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55}}};
  static constexpr auto series = make_odd_reciprocals<9>(3);
  const int index = static_cast<int>(x * 8);
  const double c = index / 8.0;
  const double u = (x - c) / (1 + x * c);
  const auto [head, head_low] = add_ordered(arctangents[index].high, u);
  return add_ordered(
      head, head_low + arctangents[index].low - u * (u * u) * evaluate_polynomial(series, -u * u));
}

// For finite, positive `x`, to about 64 bits: ln(m) = 2 atanh((m - 1) / (m + 1)).
DoubleDouble evaluate_log2(double x) {
  static constexpr auto series = make_odd_reciprocals<11>(5);
  int exponent = 0;
  double significand = std::frexp(x, &exponent);
  if (significand < std::numbers::sqrt2 / 2) {
    significand *= 2;
    --exponent;
  }
  const DoubleDouble s = DoubleDouble{significand - 1} / add_exactly(significand, 1);
  const DoubleDouble square = s * s;
  const DoubleDouble tail{square.high * evaluate_polynomial(series, square.high)};
  const DoubleDouble half_ln = s + s * square * (one_third + tail);
  return DoubleDouble{static_cast<double>(exponent)} + (half_ln + half_ln) * log2_e;
}

// For |x| within the range of int.
double evaluate_exp2(DoubleDouble x) {
  static constexpr auto series = make_inverse_factorials<13>(2, 1);
  const double exponent = std::floor(x.high + 0.5);
  const auto [r, r_low] = (x + DoubleDouble{-exponent}) * ln_2;
  const auto [head, head_low] = add_ordered(1, r);
  const double tail = head_low + r_low * head + r * r * evaluate_polynomial(series, r);
  return std::ldexp(head + tail, static_cast<int>(exponent));
}

}  // namespace

double sin(double radians) {
  if (!std::isfinite(radians)) return not_a_number;
  return std::copysign(1.0, radians) * evaluate_sine(reduce_angle(std::abs(radians)), 0).high;
}

double cos(double radians) {
  if (!std::isfinite(radians)) return not_a_number;
  return evaluate_sine(reduce_angle(std::abs(radians)), 1).high;
}

double tan(double radians) {
  if (!std::isfinite(radians)) return not_a_number;
  const ReducedAngle angle = reduce_angle(std::abs(radians));
  return std::copysign(1.0, radians) * (evaluate_sine(angle, 0) / evaluate_sine(angle, 1)).high;
}

double atan2(double y, double x) {
  if (std::isnan(x) || std::isnan(y)) return not_a_number;
  const double smaller = std::min(std::abs(x), std::abs(y));
  const double larger = std::max(std::abs(x), std::abs(y));
  const double ratio = smaller == 0 ? 0 : smaller == larger ? 1 : smaller / larger;
  DoubleDouble angle = evaluate_arctangent(ratio);
  if (std::abs(y) > std::abs(x)) {
    angle = half_pi + (std::signbit(x) ? angle : -angle);
  } else if (std::signbit(x)) {
    angle = half_pi + half_pi + -angle;
  }
  return std::copysign(angle.high, y);
}

double acos(double cosine) {
  return 2 * atan2(std::sqrt((1 - cosine) / (1 + cosine)), 1);
}

double log2(double x) {
  if (x == 0) return -infinity;
  if (!(x > 0)) return not_a_number;
  return x == infinity ? x : evaluate_log2(x).high;
}

double cbrt(double x) {
  if (x == 0 || !std::isfinite(x)) return x;
  return std::copysign(evaluate_exp2(evaluate_log2(std::abs(x)) * one_third), x);
}

double pow(double base, double exponent) {
  if (exponent == 0 || base == 1) return 1;
  if (!(base >= 0) || std::isnan(exponent)) return not_a_number;
  const double saturated = (base > 1) == (exponent > 0) ? infinity : 0;
  if (base == 0 || base == infinity) return saturated;
  const DoubleDouble logarithm = evaluate_log2(base);
  if (std::abs(logarithm.high * exponent) > 1100) return saturated;
  return evaluate_exp2(logarithm * DoubleDouble{exponent});
}

}  // namespace animate::exact
