#pragma once

#include <span>

#include "core/base/simd.hpp"
#include "core/physics/mass_spring/spring_layout.hpp"

namespace animate {

// The layout for arbitrary spring graphs: adjacency lists in sliced ELLPACK form (SELL-C-sigma).
// Each lane is a particle that sums its own springs in file order. A spring is evaluated at both
// endpoints, which costs less than scattering its force.

// Neighbors are read from a copy of the state with this many floats per slot: position and
// velocity, each padded to four.
inline constexpr size_t particle_record_size = 8;

// One spring for each particle of a slice. A particle with fewer springs than its slice has batches
// is padded with springs to itself, whose constants are zero.
struct alignas(64) SpringBatch {
  std::array<float, 3 * max_lane_count> constants{};        // rest lengths, stiffnesses, dampings
  std::array<uint32_t, max_lane_count> neighbor_offsets{};  // into the records, in floats
};

struct IndexedLayout {
  std::vector<int> particle_slots;
  // A slice is max_lane_count slots. Slice i has the batches from offset i up to offset i + 1.
  std::vector<size_t> slice_offsets;
  std::vector<SpringBatch> batches;
  // max_lane_count per batch: 1 at a spring's first endpoint, and -1 at its second and in padding.
  // Empty unless has_negative_zero_weight.
  AlignedFloats signs;
};

IndexedLayout make_indexed_layout(const MassSpringSystem& system);

}  // namespace animate
