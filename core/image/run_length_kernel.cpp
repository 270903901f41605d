#include "core/image/run_length_kernel.hpp"

#include <algorithm>
#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/image/run_length_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/base/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animate::HWY_NAMESPACE {
namespace {

// Bytes are classified in chunks of one size, whatever the vector width, with one bit per byte.
using ChunkMask = uint64_t;
constexpr ChunkMask full_mask = ~ChunkMask{0};
constexpr size_t chunk_size = 64;
constexpr hn::CappedTag<uint8_t, chunk_size> chunk_tag;

constexpr size_t triple_size = 3;
// Shorter runs of triples take more bits than their literals.
constexpr size_t min_triple_run_length = 5;

HWY_INLINE bool is_zero_chunk(const uint8_t* chunk) {
  auto bits = hn::LoadU(chunk_tag, chunk);
  for (size_t i = hn::Lanes(chunk_tag); i < chunk_size; i += hn::Lanes(chunk_tag)) {
    bits = hn::Or(bits, hn::LoadU(chunk_tag, chunk + i));
  }
  return hn::AllTrue(chunk_tag, hn::Eq(bits, hn::Zero(chunk_tag)));
}

// Selects the bytes that equal the byte `distance` before them.
HWY_INLINE ChunkMask find_repeats(const uint8_t* chunk, size_t distance) {
  ChunkMask repeats = 0;
  for (size_t i = 0; i < chunk_size; i += hn::Lanes(chunk_tag)) {
    ChunkMask bits = 0;
    hn::StoreMaskBits(
        chunk_tag,
        hn::Eq(hn::LoadU(chunk_tag, chunk + i), hn::LoadU(chunk_tag, chunk + i - distance)),
        reinterpret_cast<uint8_t*>(&bits));
    repeats |= bits << i;
  }
  return repeats;
}

// Keeps the runs of at least `min_length` set bits, and a run that continues `previous_runs`.
template <size_t min_length>
HWY_INLINE ChunkMask select_runs(ChunkMask repeats, ChunkMask previous_runs) {
  ChunkMask seeds = repeats;
  for (size_t shift = 1; shift < min_length; ++shift) seeds &= repeats >> shift;
  seeds |= repeats & previous_runs >> 63;
  // The carry from a run's first seed clears the run's remaining bits.
  return seeds | (repeats & ~(repeats + seeds));
}

HWY_INLINE ChunkMask find_continuations(ChunkMask runs, ChunkMask previous_runs) {
  return runs & (runs << 1 | previous_runs >> 63);
}

// A token is appended when the next one starts, as its length is unknown until then.
struct RowTokenizer {
  DeflateToken* output;
  TokenHistogram& histogram;
  size_t pending_offset;
  size_t pending_value;     // the first byte, plus 256 in a run of triples
  ChunkMask byte_runs = 0;  // of the previous chunk
  ChunkMask triple_runs = 0;

  HWY_INLINE void append_token(size_t token) {
    *output++ = token;
    ++histogram[token];
  }

  // Branchless, as the alternation of literals and runs is unpredictable.
  HWY_INLINE void end_token(size_t end) {
    static_assert(triple_run_base - byte_run_base == 256);
    const size_t length = end - pending_offset;
    const size_t run = byte_run_base + (pending_value & 256) + length;
    append_token(run ^ ((run ^ pending_value) & -static_cast<size_t>(length == 1)));
    pending_offset = end;
  }

  HWY_INLINE void split_long_run(size_t end) {
    while (end - pending_offset > max_run_length) {
      end_token(std::min(pending_offset + max_run_length, end - min_run_length));
    }
  }

  // Reads `triple_size` bytes before `chunk`, and ignores the bytes outside `valid_bytes`.
  HWY_INLINE void tokenize_chunk(const uint8_t* chunk, size_t offset, ChunkMask valid_bytes,
                                 ChunkMask triple_candidates) {
    const ChunkMask repeats = find_repeats(chunk, 1) & valid_bytes;
    if ((repeats & byte_runs) == full_mask) return;
    const ChunkMask new_byte_runs = select_runs<min_run_length>(repeats, byte_runs);
    const ChunkMask new_triple_runs = select_runs<min_triple_run_length>(
        find_repeats(chunk, triple_size) & triple_candidates & ~new_byte_runs, triple_runs);
    ChunkMask starts = valid_bytes & ~find_continuations(new_byte_runs, byte_runs) &
                       ~find_continuations(new_triple_runs, triple_runs);
    byte_runs = new_byte_runs;
    triple_runs = new_triple_runs;
    if (starts == 0) return;
    split_long_run(offset + std::countr_zero(starts));
    for (; starts != 0; starts &= starts - 1) {
      const size_t index = std::countr_zero(starts);
      end_token(offset + index);
      pending_value = chunk[index] + ((triple_runs >> index & 1) << 8);
    }
  }

  // For the first chunk and for a partial one, whose loads would otherwise leave `row`.
  HWY_INLINE void tokenize_edge_chunk(std::span<const uint8_t> row, size_t offset) {
    std::array<uint8_t, triple_size + chunk_size> padded{};
    const size_t history_size = std::min(offset, triple_size);
    const size_t size = std::min(chunk_size, row.size() - offset);
    std::copy_n(&row[offset - history_size], history_size + size,
                &padded[triple_size - history_size]);
    const ChunkMask valid_bytes = full_mask >> (chunk_size - size);
    tokenize_chunk(&padded[triple_size], offset, valid_bytes,
                   valid_bytes & full_mask << (triple_size - history_size));
  }
};

}  // namespace

TokenizedRow tokenize_row(std::span<const uint8_t> row, DeflateToken* tokens,
                          TokenHistogram& histogram) {
  size_t begin = 0;
  size_t end = row.size();
  while (end - begin >= chunk_size && is_zero_chunk(&row[begin])) begin += chunk_size;
  while (end - begin >= chunk_size && is_zero_chunk(&row[end - chunk_size])) end -= chunk_size;

  // The first byte is a literal, as it has no predecessor to repeat.
  RowTokenizer tokenizer{tokens, histogram, 0, row[0]};
  if (begin > 0) {
    tokenizer.end_token(1);
    tokenizer.byte_runs = full_mask;
  }
  for (size_t offset = std::max<size_t>(begin, 1); offset < row.size(); offset += chunk_size) {
    const bool is_in_final_run = offset > end && tokenizer.byte_runs >> 63 != 0;
    if (is_in_final_run) break;
    if (offset < triple_size || offset + chunk_size > row.size()) {
      tokenizer.tokenize_edge_chunk(row, offset);
    } else {
      tokenizer.tokenize_chunk(&row[offset], offset, full_mask, full_mask);
    }
  }
  tokenizer.split_long_run(row.size());
  tokenizer.end_token(row.size());
  return {static_cast<size_t>(tokenizer.output - tokens), begin, end};
}

}  // namespace animate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animate {

HWY_EXPORT(tokenize_row);

TokenizedRow tokenize_row(std::span<const uint8_t> row, DeflateToken* tokens,
                          TokenHistogram& histogram) {
  return HWY_DYNAMIC_DISPATCH(tokenize_row)(row, tokens, histogram);
}

}  // namespace animate
#endif
