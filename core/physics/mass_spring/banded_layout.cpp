#include "core/physics/mass_spring/banded_layout.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace animate {
namespace {

// The cost of one indexed spring, in banded springs (padding included).
constexpr size_t indexed_spring_cost = 3;
constexpr int no_endpoint = -1;

// The transitive closure of the accumulation order, as bit sets. Endpoint 2b is the first endpoint
// of band b, and 2b + 1 the second.
class PrecedenceGraph {
 public:
  bool is_ordered(int earlier, int later) const {
    return earlier == no_endpoint || ((successors_[earlier] >> later) & 1) != 0;
  }

  // Returns false if the edge would create a cycle.
  bool try_add_edge(int earlier, int later) {
    if (is_ordered(earlier, later)) return true;
    if (is_ordered(later, earlier)) return false;
    const uint64_t new_successors = successors_[later] | uint64_t{1} << later;
    for (int endpoint = 0; endpoint < static_cast<int>(successors_.size()); ++endpoint) {
      if (endpoint == earlier || is_ordered(endpoint, earlier)) {
        successors_[endpoint] |= new_successors;
      }
    }
    return true;
  }

  std::vector<size_t> sort_topologically(size_t band_count) const {
    std::vector<size_t> endpoints(2 * band_count);
    std::ranges::iota(endpoints, 0);
    std::ranges::stable_sort(endpoints, [&](size_t a, size_t b) {
      return std::popcount(successors_[a]) > std::popcount(successors_[b]);
    });
    return endpoints;
  }

 private:
  std::array<uint64_t, 2 * max_band_count> successors_{};
};

class BandAssigner {
 public:
  explicit BandAssigner(size_t slot_count)
      : last_endpoints_(slot_count, no_endpoint), used_band_masks_(slot_count) {}

  // Assigns the next spring to `band`, unless that would reorder a particle's force sum.
  bool try_assign(size_t band, size_t first, size_t second) {
    if (((used_band_masks_[first] >> band) & 1) != 0) return false;
    const int first_endpoint = static_cast<int>(2 * band);
    const int second_endpoint = first_endpoint + 1;
    if (!precedence_.is_ordered(last_endpoints_[first], first_endpoint) ||
        !precedence_.is_ordered(last_endpoints_[second], second_endpoint)) {
      PrecedenceGraph extended = precedence_;
      if (!extended.try_add_edge(last_endpoints_[first], first_endpoint)) return false;
      if (!extended.try_add_edge(last_endpoints_[second], second_endpoint)) return false;
      precedence_ = extended;
    }
    last_endpoints_[first] = first_endpoint;
    last_endpoints_[second] = second_endpoint;
    used_band_masks_[first] |= uint32_t{1} << band;
    return true;
  }

  const PrecedenceGraph& get_precedence() const { return precedence_; }

 private:
  PrecedenceGraph precedence_;
  std::vector<int> last_endpoints_;
  std::vector<uint32_t> used_band_masks_;
};

// Returns false if they do not fit.
bool allocate_ring_buffers(BandedLayout& layout) {
  size_t total_size = 0;
  for (Band& band : layout.bands) {
    band.ring = {total_size, std::bit_ceil(band.offset + tile_size)};
    total_size += band.ring.size + max_lane_count;
    layout.max_offset = std::max(layout.max_offset, band.offset);
  }
  return total_size <= ring_stride;
}

}  // namespace

std::optional<BandedLayout> make_banded_layout(const MassSpringSystem& system) {
  if (!system.springs.empty() && has_negative_zero_weight(system)) return std::nullopt;
  const size_t slot_count = round_up(system.positions.size(), tile_size);
  BandedLayout layout;
  BandAssigner assigner(slot_count);
  for (const Spring& spring : system.springs) {
    const auto first = static_cast<size_t>(std::min(spring.a, spring.b));
    const auto second = static_cast<size_t>(std::max(spring.a, spring.b));
    if (first == second) continue;
    size_t band = 0;
    for (;; ++band) {
      if (band == layout.bands.size()) {
        const bool is_too_sparse =
            (band + 1) * slot_count > indexed_spring_cost * system.springs.size();
        if (band == max_band_count || is_too_sparse) return std::nullopt;
        layout.bands.push_back(
            {.offset = second - first, .constants = AlignedFloats(3 * (slot_count + tile_size))});
      }
      if (layout.bands[band].offset == second - first && assigner.try_assign(band, first, second)) {
        break;
      }
    }
    const size_t lane = first % max_lane_count;
    store_spring_constants(spring, &layout.bands[band].constants[3 * (first - lane) + lane]);
  }
  if (!allocate_ring_buffers(layout)) return std::nullopt;
  for (const size_t endpoint : assigner.get_precedence().sort_topologically(layout.bands.size())) {
    const Band& band = layout.bands[endpoint / 2];
    layout.accumulation_order.push_back({band.ring, endpoint % 2 * band.offset});
  }
  return layout;
}

}  // namespace animate
