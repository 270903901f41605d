#include "core/geometry/equal_positions.hpp"

#include <bit>
#include <cstdint>

namespace animate {
namespace {

uint64_t hash_position(vec3 position) {
  uint64_t hash = 0;
  for (int axis = 0; axis < 3; ++axis) {
    // Adding 0 turns -0 into 0.
    hash =
        (std::rotl(hash, 32) ^ std::bit_cast<uint32_t>(position[axis] + 0.F)) * 0x9E3779B97F4A7C15;
  }
  return hash;
}

}  // namespace

std::vector<int> find_first_equal_positions(std::span<const vec3> positions) {
  // Open addressing with linear probing, at a load factor below 2/3.
  const int slot_bit_count = std::bit_width(positions.size() * 3 / 2 + 1);
  std::vector<int> slots(size_t{1} << slot_bit_count, -1);
  const auto get_slot = [&](size_t index) {
    return hash_position(positions[index]) >> (64 - slot_bit_count);
  };
  constexpr size_t prefetch_distance = 16;
  std::vector<int> first_indices(positions.size());
  for (size_t index = 0; index < positions.size(); ++index) {
    if (index + prefetch_distance < positions.size()) {
      __builtin_prefetch(&slots[get_slot(index + prefetch_distance)]);
    }
    first_indices[index] = static_cast<int>(index);
    // NaN equals nothing, so each would lengthen one probe sequence.
    if (any(isnan(positions[index]))) continue;
    size_t slot = get_slot(index);
    while (slots[slot] >= 0 && positions[slots[slot]] != positions[index]) {
      slot = (slot + 1) & (slots.size() - 1);
    }
    if (slots[slot] < 0) slots[slot] = static_cast<int>(index);
    first_indices[index] = slots[slot];
  }
  return first_indices;
}

}  // namespace animate
