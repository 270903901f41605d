#include "core/physics/mass_spring/indexed_layout.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace animate {
namespace {

uint32_t compute_morton_code(vec3 normalized_position) {
  constexpr int bits_per_axis = 10;
  const glm::uvec3 cell(clamp(normalized_position, 0.F, 1.F) * float{(1 << bits_per_axis) - 1});
  uint32_t code = 0;
  for (int bit = bits_per_axis - 1; bit >= 0; --bit) {
    for (int axis = 0; axis < 3; ++axis) code = code << 1 | ((cell[axis] >> bit) & 1);
  }
  return code;
}

// The particles in Morton order, for locality.
std::vector<int> sort_particles_spatially(std::span<const vec3> positions) {
  const Aabb bounds = compute_bounds(positions);
  const double extent = std::max(max_component(bounds.max / 2.F - bounds.min / 2.F), 1e-30F) * 2.0;
  std::vector<std::pair<uint32_t, int>> codes;
  codes.reserve(positions.size());
  for (const vec3 position : positions) {
    codes.emplace_back(compute_morton_code((dvec3(position) - dvec3(bounds.min)) / extent),
                       codes.size());
  }
  std::ranges::sort(codes);
  return {std::from_range, std::views::values(codes)};
}

// Sorts each window of `particles` by degree, so that slices need little padding. Particles of high
// degree form one window, which bounds the padding on any graph.
void sort_windows_by_degree(std::span<int> particles, std::span<const uint32_t> degrees) {
  constexpr uint32_t max_low_degree = 64;
  constexpr size_t window_size = 512;
  const auto get_degree = [&](int particle) { return degrees[particle]; };
  const auto high_degree_particles = std::ranges::stable_partition(
      particles, [](uint32_t degree) { return degree <= max_low_degree; }, get_degree);
  std::ranges::stable_sort(high_degree_particles, {}, get_degree);
  for (const auto window : std::span(particles.begin(), high_degree_particles.begin()) |
                               std::views::chunk(window_size)) {
    std::ranges::stable_sort(window, {}, get_degree);
  }
}

// Assigns the slots, and fills the batches with padding.
IndexedLayout allocate_slices(const MassSpringSystem& system) {
  // The force on a pinned particle is never used.
  std::vector<uint32_t> degrees(system.positions.size());
  for (const Spring& spring : system.springs) {
    for (const int particle : {spring.a, spring.b}) {
      if (system.pinned[particle] == 0) ++degrees[particle];
    }
  }
  std::vector<int> particles = sort_particles_spatially(system.positions);
  sort_windows_by_degree(particles, degrees);

  IndexedLayout layout;
  layout.particle_slots.resize(particles.size());
  layout.slice_offsets.resize(round_up(particles.size(), tile_size) / max_lane_count + 1);
  for (const auto [slot, particle] : std::views::enumerate(particles)) {
    layout.particle_slots[particle] = static_cast<int>(slot);
    size_t& batch_count = layout.slice_offsets[slot / max_lane_count + 1];
    batch_count = std::max<size_t>(batch_count, degrees[particle]);
  }
  std::partial_sum(layout.slice_offsets.begin(), layout.slice_offsets.end(),
                   layout.slice_offsets.begin());
  layout.batches.reserve(layout.slice_offsets.back());
  for (size_t slice = 0; slice + 1 < layout.slice_offsets.size(); ++slice) {
    SpringBatch padding;
    for (size_t lane = 0; lane < max_lane_count; ++lane) {
      padding.neighbor_offsets[lane] = particle_record_size * (slice * max_lane_count + lane);
    }
    layout.batches.resize(layout.slice_offsets[slice + 1], padding);
  }
  return layout;
}

}  // namespace

IndexedLayout make_indexed_layout(const MassSpringSystem& system) {
  IndexedLayout layout = allocate_slices(system);
  if (has_negative_zero_weight(system)) {
    layout.signs.assign(layout.batches.size() * max_lane_count, -1);
  }
  std::vector<uint32_t> spring_counts(system.positions.size());
  const auto add_endpoint = [&](const Spring& spring, int particle, int neighbor, float sign) {
    if (system.pinned[particle] != 0) return;
    const size_t slot = layout.particle_slots[particle];
    const size_t lane = slot % max_lane_count;
    const size_t index = layout.slice_offsets[slot / max_lane_count] + spring_counts[particle]++;
    SpringBatch& batch = layout.batches[index];
    store_spring_constants(spring, &batch.constants[lane]);
    batch.neighbor_offsets[lane] = particle_record_size * layout.particle_slots[neighbor];
    if (!layout.signs.empty()) layout.signs[index * max_lane_count + lane] = sign;
  };
  for (const Spring& spring : system.springs) {
    add_endpoint(spring, spring.a, spring.b, 1);
    add_endpoint(spring, spring.b, spring.a, -1);
  }
  return layout;
}

}  // namespace animate
