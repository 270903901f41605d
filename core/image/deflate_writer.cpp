#include "core/image/deflate_writer.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace animate {
namespace {

constexpr size_t end_of_block_symbol = 256;
constexpr size_t symbol_count = 286;  // literals, the end of the block and lengths
// Deflate allows 15. With 12, three runs of 12 + 5 + 1 bits fit in one 64-bit store.
constexpr int max_symbol_code_length = 12;
constexpr int max_token_bit_count = max_symbol_code_length + 6;

struct BitString {
  uint32_t bits = 0;  // the first bit is the lowest
  uint32_t length = 0;

  BitString operator+(BitString next) const {
    return {bits | next.bits << length, length + next.length};
  }
};

struct BitCursor {
  char* position;  // must have room for 8 bytes
  uint64_t bits;
  uint64_t bit_count;

  // At most 56 bits may be appended between calls of flush_bytes().
  void append_bits(BitString string) {
    bits |= uint64_t{string.bits} << bit_count;
    bit_count += string.length;
  }
  void flush_bytes() {
    static_assert(std::endian::native == std::endian::little);
    std::memcpy(position, &bits, sizeof bits);
    position += bit_count / 8;
    bits >>= bit_count & 56;
    bit_count %= 8;
  }
  void write_bits(BitString string) {
    append_bits(string);
    flush_bytes();
  }
};

struct LengthSymbol {
  uint32_t symbol = 0;
  BitString extra_bits;
};

constexpr auto length_symbols = [] {
  std::array<LengthSymbol, max_run_length + 1> symbols;
  for (uint32_t offset = 0; offset < max_run_length - min_run_length; ++offset) {
    const uint32_t extra_count = std::max(std::bit_width(offset), 3) - 3;
    symbols[min_run_length + offset] = {257 + 4 * extra_count + (offset >> extra_count),
                                        {offset % (1U << extra_count), extra_count}};
  }
  symbols[max_run_length].symbol = symbol_count - 1;
  return symbols;
}();

// Huffman's algorithm with two queues. `weights` has at least two elements, in ascending order, and
// each counts as at least `min_weight`. Returns the depths of the leaves, and then of other nodes.
auto compute_tree_depths(std::span<const uint32_t> weights, uint32_t min_weight) {
  std::array<uint32_t, 2 * symbol_count> nodes{};  // first the weight, then the parent, then depth
  const size_t leaf_count = weights.size();
  const size_t root = 2 * leaf_count - 2;
  for (size_t i = 0; i < leaf_count; ++i) nodes[i] = std::max(weights[i], min_weight);
  size_t next_leaf = 0;
  size_t next_inner = leaf_count;
  for (size_t parent = leaf_count; parent <= root; ++parent) {
    for (int child_index = 0; child_index < 2; ++child_index) {
      const bool is_leaf =
          next_leaf < leaf_count && (next_inner == parent || nodes[next_leaf] <= nodes[next_inner]);
      uint32_t& child = nodes[is_leaf ? next_leaf++ : next_inner++];
      nodes[parent] += child;
      child = parent;
    }
  }
  nodes[root] = 0;
  for (size_t i = root; i-- > 0;) nodes[i] = nodes[nodes[i]] + 1;
  return nodes;
}

uint32_t reverse_code_bits(uint32_t code, uint32_t length) {
  code = (code & 0x5555) << 1 | (code >> 1 & 0x5555);
  code = (code & 0x3333) << 2 | (code >> 2 & 0x3333);
  code = (code & 0x0F0F) << 4 | (code >> 4 & 0x0F0F);
  return std::byteswap(static_cast<uint16_t>(code)) >> (16 - length);
}

// Returns canonical codes. At least two of `counts` must be nonzero, and their sum below 2^23.
template <size_t alphabet_size>
auto build_huffman_codes(const std::array<uint32_t, alphabet_size>& counts, uint32_t max_length) {
  // The symbol in the low bits breaks ties, so the order is the same with any sort algorithm.
  constexpr uint32_t key_stride = 512;
  std::array<uint32_t, alphabet_size> keys{};
  size_t used_count = 0;
  uint32_t total_count = 0;
  for (size_t symbol = 0; symbol < alphabet_size; ++symbol) {
    keys[used_count] = counts[symbol] * key_stride + symbol;
    used_count += counts[symbol] != 0 ? 1 : 0;
    total_count += counts[symbol];
  }
  std::ranges::sort(std::span(keys).first(used_count));
  std::array<uint32_t, alphabet_size> weights{};
  for (size_t i = 0; i < used_count; ++i) weights[i] = keys[i] / key_stride;

  // Limits the length by raising the lowest weights. The first leaf is one of the deepest.
  std::array<BitString, alphabet_size> codes;
  for (uint32_t min_weight = 1 + (total_count >> max_length);; min_weight *= 2) {
    const auto depths = compute_tree_depths(std::span(weights).first(used_count), min_weight);
    if (depths[0] > max_length) continue;
    for (size_t i = 0; i < used_count; ++i) codes[keys[i] % key_stride].length = depths[i];
    break;
  }

  std::array<uint32_t, max_symbol_code_length + 1> next_codes{};  // by length
  for (const BitString code : codes) ++next_codes[code.length];
  for (uint32_t length = 1, first_code = 0; length <= max_length; ++length) {
    first_code = 2 * (first_code + std::exchange(next_codes[length], first_code));
  }
  for (BitString& code : codes) {
    if (code.length > 0) code.bits = reverse_code_bits(next_codes[code.length]++, code.length);
  }
  return codes;
}

using SymbolCodes = std::array<BitString, symbol_count>;

SymbolCodes build_symbol_codes(const TokenHistogram& histogram) {
  std::array<uint32_t, symbol_count> counts{};
  std::copy_n(histogram.begin(), end_of_block_symbol, counts.begin());
  counts[end_of_block_symbol] = 1;
  for (size_t length = min_run_length; length <= max_run_length; ++length) {
    counts[length_symbols[length].symbol] +=
        histogram[byte_run_base + length] + histogram[triple_run_base + length];
  }
  return build_huffman_codes(counts, max_symbol_code_length);
}

void write_block_header(const SymbolCodes& codes, bool is_final, BitCursor& cursor) {
  constexpr std::array<uint32_t, 3> distance_code_lengths{1, 0, 1};  // of distances 1, 2 and 3
  constexpr std::array length_order{16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                    11, 4,  12, 3, 13, 2, 14, 1, 15};
  std::array<uint32_t, length_order.size()> length_counts{};
  for (const BitString code : codes) ++length_counts[code.length];
  for (const uint32_t length : distance_code_lengths) ++length_counts[length];
  const auto length_codes = build_huffman_codes(length_counts, 7);

  constexpr BitString dynamic_block_type{2, 2};
  cursor.write_bits(
      BitString{is_final ? 1U : 0U, 1} + dynamic_block_type + BitString{symbol_count - 257, 5} +
      BitString{distance_code_lengths.size() - 1, 5} + BitString{length_order.size() - 4, 4});
  for (const int length : length_order) cursor.write_bits({length_codes[length].length, 3});
  for (const BitString code : codes) cursor.write_bits(length_codes[code.length]);
  for (const uint32_t length : distance_code_lengths) cursor.write_bits(length_codes[length]);
}

// Takes `cursor` by value, as the stores could otherwise alias it.
BitCursor write_tokens(std::span<const DeflateToken> tokens, const SymbolCodes& codes,
                       BitCursor cursor) {
  std::array<BitString, std::tuple_size_v<TokenHistogram>> token_codes;
  std::copy_n(codes.begin(), end_of_block_symbol, token_codes.begin());
  for (size_t length = min_run_length; length <= max_run_length; ++length) {
    const BitString code = codes[length_symbols[length].symbol] + length_symbols[length].extra_bits;
    token_codes[byte_run_base + length] = code + BitString{0, 1};
    token_codes[triple_run_base + length] = code + BitString{1, 1};
  }
  for (; tokens.size() >= 3; tokens = tokens.subspan(3)) {
    for (const DeflateToken token : tokens.first<3>()) cursor.append_bits(token_codes[token]);
    cursor.flush_bytes();
  }
  for (const DeflateToken token : tokens) cursor.append_bits(token_codes[token]);
  cursor.write_bits(codes[end_of_block_symbol]);
  return cursor;
}

}  // namespace

void DeflateWriter::write_block(std::span<const DeflateToken> tokens,
                                const TokenHistogram& histogram, bool is_final) {
  constexpr size_t max_overhead = 512;  // in bytes: the header, the end symbol and the last store
  const SymbolCodes codes = build_symbol_codes(histogram);
  const size_t offset = output_.size() - (pending_bit_count_ > 0 ? 1 : 0);
  const auto pending_bits = static_cast<uint8_t>(pending_bit_count_ > 0 ? output_.back() : 0);
  const size_t max_size = offset + max_overhead + tokens.size() * max_token_bit_count / 8;
  output_.resize_and_overwrite(max_size, [&](char* data, size_t /*size*/) {
    BitCursor cursor{data + offset, pending_bits, pending_bit_count_};
    write_block_header(codes, is_final, cursor);
    cursor = write_tokens(tokens, codes, cursor);
    pending_bit_count_ = cursor.bit_count;
    return cursor.position - data + (pending_bit_count_ > 0 ? 1 : 0);
  });
}

}  // namespace animate
