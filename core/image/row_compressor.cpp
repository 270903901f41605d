#include "core/image/row_compressor.hpp"

#include <isa-l/igzip_lib.h>

#include "core/image/run_length_kernel.hpp"

namespace animate {
namespace {

// A block ends with the row that reaches this count. Its Huffman code takes about 100 bytes.
constexpr size_t block_token_count = 1 << 15;

// Extends an Adler-32 checksum by `zero_count` zeros, in constant time.
uint32_t extend_checksum_by_zeros(uint32_t checksum, size_t zero_count) {
  constexpr uint32_t modulus = 65521;
  const uint32_t sum = checksum & 0xFFFF;
  return ((checksum >> 16) + zero_count * sum) % modulus << 16 | sum;
}

}  // namespace

RowCompressor::RowCompressor(size_t row_size)
    : writer_("\x78\x01"),  // deflate with a 32 KiB window, at the fastest level
      tokens_(std::make_unique_for_overwrite<DeflateToken[]>(block_token_count + row_size)) {}

void RowCompressor::append_row(uint8_t filter_type, std::span<const uint8_t> row) {
  if (token_count_ >= block_token_count) write_block(false);
  tokens_[token_count_++] = filter_type;
  ++histogram_[filter_type];
  const TokenizedRow result = tokenize_row(row, &tokens_[token_count_], histogram_);
  token_count_ += result.token_count;

  checksum_ = extend_checksum_by_zeros(isal_adler32(checksum_, &filter_type, 1), result.begin);
  if (result.begin == row.size()) return;
  checksum_ = extend_checksum_by_zeros(
      isal_adler32(checksum_, &row[result.begin], result.end - result.begin),
      row.size() - result.end);
}

std::string RowCompressor::finish_stream() {
  write_block(true);
  std::string stream = writer_.release_output();
  for (const int shift : {24, 16, 8, 0}) stream += static_cast<char>(checksum_ >> shift);
  return stream;
}

void RowCompressor::write_block(bool is_final) {
  writer_.write_block({tokens_.get(), token_count_}, histogram_, is_final);
  token_count_ = 0;
  histogram_ = {};
}

}  // namespace animate
