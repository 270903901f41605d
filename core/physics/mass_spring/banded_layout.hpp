#pragma once

#include <optional>

#include "core/base/simd.hpp"
#include "core/physics/mass_spring/spring_layout.hpp"

namespace animate {

// The layout for regular spring graphs, such as cloth. A band holds the springs from particle i to
// i + offset, so both endpoints are read with contiguous loads. A particle without such a spring is
// padded with one of zero stiffness and damping.

inline constexpr size_t max_band_count = 32;

// The ring buffers of all bands share six component arrays, this many floats apart. A constant
// saves the address arithmetic of every access; this one maps the arrays to different cache sets.
inline constexpr size_t ring_stride = (1 << 15) + 11 * max_lane_count;

// Holds each force of a band until its second endpoint is accumulated. It is followed by a copy of
// its first max_lane_count elements, so that no load wraps around.
struct RingBuffer {
  size_t begin = 0;
  size_t size = 0;  // a power of two

  size_t get_index(size_t slot) const { return begin + (slot & (size - 1)); }
};

struct Band {
  size_t offset = 0;
  // Per max_lane_count particles: rest lengths, then stiffnesses, then dampings. The kernel
  // prefetches one tile ahead, so there is one extra tile.
  AlignedFloats constants;
  RingBuffer ring;
};

// The first or second endpoints of a band's springs.
struct BandEndpoint {
  RingBuffer ring;
  size_t lag = 0;  // 0 for the first endpoint, and the band's offset for the second
};

struct BandedLayout {
  std::vector<Band> bands;
  // A total order of additions that matches the scene's spring order at every particle.
  std::vector<BandEndpoint> accumulation_order;
  size_t max_offset = 0;
};

// Returns nullopt if bands would be slower than the indexed layout, or not bitwise identical.
std::optional<BandedLayout> make_banded_layout(const MassSpringSystem& system);

}  // namespace animate
