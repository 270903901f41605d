#pragma once

#include <memory>
#include <span>
#include <string>

#include "core/image/deflate_writer.hpp"

namespace animate {

// Compresses filtered PNG rows to a zlib stream (RFC 1950). The only matches are runs within a row,
// so there is no window or hash table, and the stream depends on nothing but the rows' values.
class RowCompressor {
 public:
  explicit RowCompressor(size_t row_size);

  // `row` has `row_size` bytes, at least one.
  void append_row(uint8_t filter_type, std::span<const uint8_t> row);
  // Call once, after at least one row.
  std::string finish_stream();

 private:
  void write_block(bool is_final);

  DeflateWriter writer_;
  std::unique_ptr<DeflateToken[]> tokens_;  // of the current block
  size_t token_count_ = 0;
  TokenHistogram histogram_{};
  uint32_t checksum_ = 1;  // Adler-32
};

}  // namespace animate
