#include "core/base/exact_math.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <random>
#include <vector>

#include "tests/support/catch.hpp"

namespace animate {
namespace {

// Finite arguments of both signs: every exponent, small magnitudes, and the neighborhoods of 1 and
// of the multiples of pi / 2, where results cancel.
std::vector<double> generate_math_arguments() {
  std::mt19937_64 engine(1);
  // The double that is closest to a multiple of pi / 2.
  std::vector<double> arguments{0x1.6ac5b262ca1ffp849, std::numeric_limits<double>::max(),
                                std::numeric_limits<double>::denorm_min()};
  for (int i = 1; i <= 4000; ++i) {
    const double fraction = static_cast<double>(engine() >> 11) * 0x1p-52 - 1;
    arguments.insert(arguments.end(),
                     {std::ldexp(fraction, i % 2080 - 1056), fraction, 10 * fraction,
                      1 + std::ldexp(fraction, -(i % 53)), i * (std::numbers::pi / 2)});
  }
  return arguments;
}

struct MathFunction {
  const char* name;
  double max_ulp_error;
  double (*evaluate)(double, double);
  long double (*evaluate_reference)(long double, long double);
};

#define ANIMATE_UNARY_FUNCTION(name, max_ulp_error)                        \
  MathFunction {                                                           \
    #name, max_ulp_error, [](double x, double) { return exact::name(x); }, \
        [](long double x, long double) { return std::name(x); }            \
  }

constexpr MathFunction math_functions[] = {
    ANIMATE_UNARY_FUNCTION(sin, 1),
    ANIMATE_UNARY_FUNCTION(cos, 1),
    ANIMATE_UNARY_FUNCTION(tan, 1),
    ANIMATE_UNARY_FUNCTION(acos, 2),
    ANIMATE_UNARY_FUNCTION(log2, 1),
    ANIMATE_UNARY_FUNCTION(cbrt, 1),
    {"atan2", 2, exact::atan2, [](long double y, long double x) { return std::atan2(y, x); }},
    {"pow", 1, [](double x, double y) { return exact::pow(std::abs(x), y); },
     [](long double x, long double y) { return std::pow(std::abs(x), y); }}};

// Infinite if `expected` rounds to a zero, an infinity or NaN, and `actual` is not that value.
double compute_ulp_error(double actual, long double expected) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const auto rounded = static_cast<double>(expected);
  if (std::isnan(rounded) || std::isnan(actual)) {
    return std::isnan(rounded) == std::isnan(actual) ? 0 : infinity;
  }
  if (rounded == 0 || std::isinf(rounded)) {
    return actual == rounded && std::signbit(actual) == std::signbit(rounded) ? 0 : infinity;
  }
  const int ulp_exponent = std::max(std::ilogb(expected), -1022) - 52;
  return static_cast<double>(std::ldexp(std::abs(actual - expected), -ulp_exponent));
}

void check_accuracy(const MathFunction& function, double a, double b) {
  const double ulp_error =
      compute_ulp_error(function.evaluate(a, b), function.evaluate_reference(a, b));
  if (ulp_error < function.max_ulp_error) return;
  FAIL(function.name << " of " << std::hexfloat << a << ", " << b << " has an error of "
                     << std::defaultfloat << ulp_error << " ulp");
}

TEST_CASE("exact math functions are within their error bounds of long double") {
  const std::vector<double> arguments = generate_math_arguments();
  for (const MathFunction& function : math_functions) {
    for (size_t i = 0; i < arguments.size(); ++i) {
      check_accuracy(function, arguments[i], arguments[i * i / 7 % arguments.size()]);
    }
  }
}

TEST_CASE("exact math functions handle zeros and non-finite arguments as C specifies") {
  using Limits = std::numeric_limits<double>;
  const double magnitudes[] = {
      0, 0.5, 1, 3, Limits::max(), Limits::infinity(), Limits::quiet_NaN()};
  for (const MathFunction& function : math_functions) {
    for (const double a : magnitudes) {
      for (const double b : magnitudes) {
        for (const int signs : {0, 1, 2, 3}) {
          check_accuracy(function, signs % 2 == 0 ? a : -a, signs < 2 ? b : -b);
        }
      }
    }
  }
  CHECK(std::isnan(exact::pow(-2, 2)));
}

TEST_CASE("exact math functions are exact at powers of two") {
  for (int exponent = -1074; exponent <= 1023; ++exponent) {
    REQUIRE(exact::log2(std::ldexp(1.0, exponent)) == exponent);
    REQUIRE(exact::pow(2, exponent) == std::ldexp(1.0, exponent));
  }
}

TEST_CASE("exact math functions reproduce the pinned hash of their results") {
  const std::vector<double> arguments = generate_math_arguments();
  uint64_t hash = 0;
  for (const MathFunction& function : math_functions) {
    for (size_t i = 1; i < arguments.size(); ++i) {
      const double value = function.evaluate(arguments[i], arguments[i - 1]);
      hash = (std::rotl(hash, 7) ^ std::bit_cast<uint64_t>(value)) * 0x100000001b3;
    }
  }
  CHECK(hash == 0x7c4ab78383cb7a93U);
}

}  // namespace
}  // namespace animate
