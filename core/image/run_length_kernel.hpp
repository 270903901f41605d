#pragma once

#include <span>

#include "core/image/deflate_writer.hpp"

namespace animate {

struct TokenizedRow {
  size_t token_count = 0;
  // Every byte outside [begin, end) is zero.
  size_t begin = 0;
  size_t end = 0;
};

// Splits `row`, which must not be empty, into literals and runs, and adds them to `histogram`.
// `tokens` must have room for one per byte. The result is the same on every SIMD target.
TokenizedRow tokenize_row(std::span<const uint8_t> row, DeflateToken* tokens,
                          TokenHistogram& histogram);

}  // namespace animate
