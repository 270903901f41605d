#pragma once

#include <array>
#include <charconv>
#include <cstdint>

namespace animate {

inline bool is_digit(char character) {
  return character >= '0' && character <= '9';
}

// The same result as std::from_chars, with Clinger's fast path inlined: the quotient of two exactly
// representable numbers is correctly rounded.
inline std::from_chars_result parse_decimal(const char* begin, const char* end, double& value) {
  static constexpr std::array powers_of_ten{1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                            1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  const bool is_negative = begin != end && *begin == '-';
  const char* cursor = begin + (is_negative ? 1 : 0);
  uint64_t significand = 0;
  const auto consume_digits = [&] {
    const char* const first = cursor;
    for (; cursor != end && is_digit(*cursor); ++cursor) {
      significand = 10 * significand + (*cursor - '0');
    }
    return cursor - first;
  };
  const ptrdiff_t integer_digit_count = consume_digits();
  ptrdiff_t fraction_digit_count = 0;
  if (cursor != end && *cursor == '.') {
    ++cursor;
    fraction_digit_count = consume_digits();
  }
  if (integer_digit_count == 0 ||
      integer_digit_count + fraction_digit_count >= std::ssize(powers_of_ten) ||
      (cursor != end && (*cursor == 'e' || *cursor == 'E'))) {
    return std::from_chars(begin, end, value);
  }
  value = static_cast<double>(static_cast<int64_t>(significand)) /
          powers_of_ten[fraction_digit_count] * (is_negative ? -1 : 1);
  return {cursor, std::errc()};
}

}  // namespace animate
