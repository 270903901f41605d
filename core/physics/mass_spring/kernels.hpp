#pragma once

#include <span>

#include "core/physics/mass_spring/banded_layout.hpp"
#include "core/physics/mass_spring/indexed_layout.hpp"
#include "core/physics/mass_spring/static_collider.hpp"

namespace animate {

// One force evaluation and the resulting state update. A state is six component arrays, `stride`
// floats apart: position xyz, then velocity xyz.
struct IntegrationStage {
  size_t stride = 0;
  const float* masses = nullptr;
  const float* free_mask = nullptr;       // 1, or 0 for pinned particles and padding
  const float* collision_mask = nullptr;  // 0 for non-colliding particles; null if there are none
  const float* input_state = nullptr;
  float* output_state = nullptr;
  float time_step = 0;

  // Runge-Kutta stages only. With k the derivative at `input_state`, derivative_sum += weight * k
  // and output_state = initial_state + time_step * k. The last stage uses derivative_sum for k.
  const float* initial_state = nullptr;
  float* derivative_sum = nullptr;
  float weight = 0;
  bool is_first_stage = true;
  bool is_last_stage = true;

  vec3 gravity{0};
  vec3 wind{0};
  float drag = 0;
  vec2 velocity_retention{1};
  std::span<const StaticCollider> colliders;  // empty except in the last stage
};

// Integrates the slots [begin, end), which must be aligned to tiles.
void step_bands(const IntegrationStage& stage, const BandedLayout& layout, size_t begin,
                size_t end);

// Converts `slot_count` slots of `state`, a multiple of tile_size, to particle records.
void store_particle_records(const float* state, size_t stride, size_t slot_count, float* records);

// As step_bands. The records are those of the stage's input and output states.
void step_slices(const IntegrationStage& stage, const IndexedLayout& layout, size_t begin,
                 size_t end, const float* input_records, float* output_records);

// Runs `substep_count` Integrator::euler steps in registers. The force must be constant.
void step_ballistic(const IntegrationStage& stage, int substep_count, size_t begin, size_t end);

}  // namespace animate
