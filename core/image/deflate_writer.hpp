#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <utility>

namespace animate {

// A literal byte (0 to 255), or the base of a kind of run plus the run's length in bytes.
using DeflateToken = uint16_t;

inline constexpr size_t min_run_length = 3;
inline constexpr size_t max_run_length = 258;
inline constexpr DeflateToken byte_run_base = 256;    // a match at distance 1
inline constexpr DeflateToken triple_run_base = 512;  // a match at distance 3

using TokenHistogram = std::array<uint32_t, triple_run_base + max_run_length + 1>;

// Appends deflate blocks (RFC 1951) to a string, each with its own Huffman code.
class DeflateWriter {
 public:
  explicit DeflateWriter(std::string prefix) : output_(std::move(prefix)) {}

  // `histogram` counts `tokens`, which must not be empty. The final block is padded to a byte.
  void write_block(std::span<const DeflateToken> tokens, const TokenHistogram& histogram,
                   bool is_final);
  std::string release_output() { return std::move(output_); }

 private:
  std::string output_;
  uint64_t pending_bit_count_ = 0;  // the bits in use of the last byte of output_; 0 if it is full
};

}  // namespace animate
