#include <hwy/cache_control.h>

#include <memory>

#include "core/physics/mass_spring/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/physics/mass_spring/banded_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/physics/mass_spring/integration_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animate::HWY_NAMESPACE {

// Computes the geometry of the band's `count` springs from slot `begin`.
template <size_t count>
HWY_INLINE void measure_band(const IntegrationStage& stage, const Band& band, size_t begin,
                             SpringGeometry* geometries) {
  const float* first_position = stage.input_state + begin;
  const float* second_position = first_position + band.offset;
#pragma GCC unroll 1
  for (size_t group = 0; group < count; group += max_lane_count) {
    for (size_t lane = 0; lane < max_lane_count; lane += lane_count) {
      *geometries++ = compute_spring_geometry(load(second_position + group + lane, stage.stride) -
                                              load(first_position + group + lane, stage.stride));
    }
  }
}

// Writes the forces of the same springs to the band's ring buffer. `count` must divide `begin`.
template <size_t count>
HWY_INLINE void evaluate_band(const IntegrationStage& stage, const Band& band, size_t begin,
                              const SpringGeometry* geometries, float* rings) {
  const float* first_velocity = stage.input_state + 3 * stage.stride + begin;
  const float* second_velocity = first_velocity + band.offset;
  const float* constants = &band.constants[3 * begin];
  float* target = rings + band.ring.get_index(begin);
#pragma GCC unroll 1
  for (size_t group = 0; group < count; group += max_lane_count) {
    for (size_t line = 0; line < 3; ++line) {
      hwy::Prefetch(constants + 3 * (group + tile_size) + line * max_lane_count);
    }
    for (size_t lane = 0; lane < max_lane_count; lane += lane_count) {
      const size_t i = group + lane;
      const SpringForces forces = compute_spring_forces(
          *geometries++,
          load(second_velocity + i, stage.stride) - load(first_velocity + i, stage.stride),
          constants + 3 * group + lane);
      store_state({forces.elastic, forces.viscous}, target + i, ring_stride);
    }
  }
  if (target != rings + band.ring.begin) return;
  for (size_t lane = 0; lane < max_lane_count; lane += lane_count) {
    store_state(load_state(target + lane, ring_stride), target + band.ring.size + lane,
                ring_stride);
  }
}

// Evaluates the springs whose first endpoint precedes slot `begin` and whose second does not.
HWY_INLINE void prefill_ring_buffer(const IntegrationStage& stage, const Band& band, size_t begin,
                                    float* rings) {
  const size_t lookback_count = round_up(band.offset, max_lane_count);
  for (size_t component = 0; component < 6 && lookback_count > begin; ++component) {
    std::fill_n(rings + component * ring_stride + band.ring.begin, band.ring.size, 0.F);
  }
  std::array<SpringGeometry, max_lane_count / lane_count> geometries;
  for (size_t first = begin - std::min(lookback_count, begin); first < begin;
       first += max_lane_count) {
    measure_band<max_lane_count>(stage, band, first, geometries.data());
    evaluate_band<max_lane_count>(stage, band, first, geometries.data(), rings);
  }
}

// Independent accumulators, which hide the latency of the additions.
inline constexpr size_t interleaved_sum_count = 4;

HWY_INLINE void sum_forces(const IntegrationStage& stage, const BandedLayout& layout, size_t first,
                           const float* rings, SimdVec3* forces) {
  std::array<SimdVec3, interleaved_sum_count> sums;
  for (size_t k = 0; k < interleaved_sum_count; ++k) {
    sums[k] = compute_gravity_force(stage, first + k * lane_count);
  }
  for (const auto& [ring, lag] : layout.accumulation_order) {
    if (lag == 0) {
      for (size_t k = 0; k < interleaved_sum_count; ++k) {
        const float* force = rings + ring.get_index(first) + k * lane_count;
        sums[k] = sums[k] + load(force, ring_stride) + load(force + 3 * ring_stride, ring_stride);
      }
      continue;
    }
    for (size_t k = 0; k < interleaved_sum_count; ++k) {
      const size_t lane = k * lane_count % max_lane_count;
      const float* force = rings + ring.get_index(first + k * lane_count - lane - lag) + lane;
      sums[k] = sums[k] - load(force, ring_stride) - load(force + 3 * ring_stride, ring_stride);
    }
  }
  for (size_t k = 0; k < interleaved_sum_count; ++k) forces[k] = sums[k];
}

void step_bands(const IntegrationStage& source_stage, const BandedLayout& layout, size_t begin,
                size_t end, float* rings) {
  const IntegrationStage stage = source_stage;  // a local copy cannot alias the stores
  std::array<std::array<SpringGeometry, vectors_per_tile>, max_band_count> geometries;
  TileForces forces;
  const std::span<const Band> bands = layout.bands;
  for (const Band& band : bands) prefill_ring_buffer(stage, band, begin, rings);
  for (size_t tile = begin; tile < end; tile += tile_size) {
    for (size_t i = 0; i < bands.size(); ++i) {
      measure_band<tile_size>(stage, bands[i], tile, geometries[i].data());
    }
    for (size_t i = 0; i < bands.size(); ++i) {
      evaluate_band<tile_size>(stage, bands[i], tile, geometries[i].data(), rings);
    }
    for (size_t i = 0; i < forces.size(); i += interleaved_sum_count) {
      sum_forces(stage, layout, tile + i * lane_count, rings, &forces[i]);
    }
    integrate_tile(stage, tile, forces);
  }
}

void step_ballistic(const IntegrationStage& source_stage, int substep_count, size_t begin,
                    size_t end) {
  const IntegrationStage stage = source_stage;
  for (size_t index = begin; index < end; index += lane_count) {
    SimdParticles particles = load_state(stage.input_state + index, stage.stride);
    const SimdVec3 acceleration =
        compute_acceleration(stage, index, particles.v, compute_gravity_force(stage, index));
    for (int substep = 0; substep < substep_count; ++substep) {
      particles = integrate_euler(particles, acceleration, stage.time_step);
      for_each_collider(stage, [&](auto shape, const mat4& shape_to_world) ANIMATE_SIMD_LAMBDA {
        if (!may_collide(particles.x, shape, shape_to_world)) return;
        collide(particles, shape, shape_to_world, stage.velocity_retention);
      });
    }
    store_state(particles, stage.output_state + index, stage.stride);
    restore_pinned_particles(stage, index);
  }
}

}  // namespace animate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animate {

HWY_EXPORT(step_bands);
HWY_EXPORT(step_ballistic);

void step_bands(const IntegrationStage& stage, const BandedLayout& layout, size_t begin,
                size_t end) {
  // Uninitialized, so only the pages in use are resident.
  struct alignas(64) RingStorage {
    std::array<float, 6 * ring_stride> floats;
  };
  thread_local const auto rings = std::make_unique_for_overwrite<RingStorage>();
  HWY_DYNAMIC_DISPATCH(step_bands)(stage, layout, begin, end, rings->floats.data());
}

void step_ballistic(const IntegrationStage& stage, int substep_count, size_t begin, size_t end) {
  HWY_DYNAMIC_DISPATCH(step_ballistic)(stage, substep_count, begin, end);
}

}  // namespace animate
#endif
