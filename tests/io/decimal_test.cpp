#include "core/io/decimal.hpp"

#include <bit>
#include <random>

#include "tests/support/catch.hpp"

namespace animate {
namespace {

TEST_CASE("parse_decimal gives the same bits and end as from_chars") {
  constexpr std::string_view alphabet = "001234567890123456789012345678999..-e ";
  std::mt19937 random(1);
  for (int i = 0; i < 50'000; ++i) {
    std::string text(random() % 24, ' ');
    for (char& character : text) character = alphabet[random() % alphabet.size()];
    double expected = 0;
    double actual = 0;
    const char* const end = text.data() + text.size();
    if (std::from_chars(text.data(), end, expected) != parse_decimal(text.data(), end, actual) ||
        std::bit_cast<uint64_t>(expected) != std::bit_cast<uint64_t>(actual)) {
      FAIL(text);
    }
  }
}

}  // namespace
}  // namespace animate
