#include "core/physics/mass_spring/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/physics/mass_spring/indexed_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/physics/mass_spring/integration_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animate::HWY_NAMESPACE {

// Loads three floats from each of the records at `offsets`.
HWY_INLINE SimdVec3 gather_vectors(const float* records, const uint32_t* offsets) {
  const auto load_records = [&](size_t row) ANIMATE_SIMD_LAMBDA {
    return load_row(float_tag, [&](size_t i) { return records + offsets[row + i]; });
  };
  const SimdFloat4 columns =
      transpose({load_records(0), load_records(1), load_records(2), load_records(3)});
  return {columns[0], columns[1], columns[2]};
}

// The inverse of load_row, for consecutive slots.
template <class Tag>
HWY_INLINE void store_row(Tag tag, hn::Vec<Tag> row, float* record) {
  constexpr size_t width = hn::MaxLanes(Tag());
  if constexpr (width == 4) {
    hn::Store(row, tag, record);
  } else {
    const hn::Half<Tag> half_tag;
    store_row(half_tag, hn::LowerHalf(half_tag, row), record);
    store_row(half_tag, hn::UpperHalf(half_tag, row), record + width / 2 * particle_record_size);
  }
}

HWY_INLINE void store_tile_records(const float* state, size_t stride, size_t first,
                                   float* records) {
  for (size_t index = first; index < first + tile_size; index += lane_count) {
    for (size_t half = 0; half < 2; ++half) {
      const SimdVec3 vectors = load(state + 3 * half * stride + index, stride);
      const SimdFloat4 rows = transpose({vectors.x, vectors.y, vectors.z, vectors.z});
      for (size_t row = 0; row < 4; ++row) {
        store_row(float_tag, rows[row], records + (index + row) * particle_record_size + 4 * half);
      }
    }
  }
}

// Batches per pair of loops. Their intermediate results fit in the L1 cache.
inline constexpr size_t batches_per_chunk = 32;

// The total force on the lanes at slot `index`. With `is_signed`, each spring is evaluated from its
// first endpoint to its second, which gives zeros the sign that the scene format specifies.
template <bool is_signed>
HWY_INLINE SimdVec3 sum_slice_forces(const IntegrationStage& stage, const IndexedLayout& layout,
                                     const float* records, size_t index) {
  const size_t lane = index % max_lane_count;
  const SpringBatch* batches = layout.batches.data();
  const auto orient = [&](const SimdVec3& value, size_t batch) ANIMATE_SIMD_LAMBDA {
    return is_signed ? value * load(&layout.signs[batch * max_lane_count + lane]) : value;
  };
  std::array<SpringGeometry, batches_per_chunk> geometries;
  std::array<SimdVec3, batches_per_chunk> relative_velocities;
  SimdVec3 sum = compute_gravity_force(stage, index);
  const size_t end = layout.slice_offsets[index / max_lane_count + 1];
  for (size_t first = layout.slice_offsets[index / max_lane_count]; first < end;
       first += batches_per_chunk) {
    const size_t count = std::min(batches_per_chunk, end - first);
    const SimdParticles particles = load_state(stage.input_state + index, stage.stride);
    for (size_t i = 0; i < count; ++i) {
      const uint32_t* offsets = &batches[first + i].neighbor_offsets[lane];
      const SimdParticles neighbors{gather_vectors(records, offsets),
                                    gather_vectors(records + 4, offsets)};
      geometries[i] =
          compute_spring_geometry(orient(neighbors.x, first + i) - orient(particles.x, first + i));
      relative_velocities[i] = orient(neighbors.v, first + i) - orient(particles.v, first + i);
    }
    for (size_t i = 0; i < count; ++i) {
      const SpringForces forces = compute_spring_forces(geometries[i], relative_velocities[i],
                                                        &batches[first + i].constants[lane]);
      sum = sum + orient(forces.elastic, first + i) + orient(forces.viscous, first + i);
    }
  }
  return sum;
}

void store_particle_records(const float* state, size_t stride, size_t slot_count, float* records) {
  for (size_t tile = 0; tile < slot_count; tile += tile_size) {
    store_tile_records(state, stride, tile, records);
  }
}

void step_slices(const IntegrationStage& source_stage, const IndexedLayout& layout, size_t begin,
                 size_t end, const float* input_records, float* output_records) {
  const IntegrationStage stage = source_stage;  // a local copy cannot alias the stores
  TileForces forces;
  for (size_t tile = begin; tile < end; tile += tile_size) {
    for (size_t i = 0; i < forces.size(); ++i) {
      const size_t index = tile + i * lane_count;
      forces[i] = layout.signs.empty()
                      ? sum_slice_forces<false>(stage, layout, input_records, index)
                      : sum_slice_forces<true>(stage, layout, input_records, index);
    }
    integrate_tile(stage, tile, forces);
    store_tile_records(stage.output_state, stage.stride, tile, output_records);
  }
}

}  // namespace animate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animate {

HWY_EXPORT(store_particle_records);
HWY_EXPORT(step_slices);

void store_particle_records(const float* state, size_t stride, size_t slot_count, float* records) {
  HWY_DYNAMIC_DISPATCH(store_particle_records)(state, stride, slot_count, records);
}

void step_slices(const IntegrationStage& stage, const IndexedLayout& layout, size_t begin,
                 size_t end, const float* input_records, float* output_records) {
  HWY_DYNAMIC_DISPATCH(step_slices)(stage, layout, begin, end, input_records, output_records);
}

}  // namespace animate
#endif
