#include "core/physics/mass_spring/mass_spring_solver.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "core/base/exact_math.hpp"
#include "core/base/parallel.hpp"

namespace animate {
namespace {

vec3 compute_wind_force(const Wind& wind, double frame) {
  const vec3 base_force = normalize_or_zero(wind.direction) * wind.intensity;
  if (wind.oscillation_amplitude == 0) return base_force;
  const double angle = wind.oscillation_amplitude * exact::sin(2 * pi * frame / wind.period);
  const vec3 axis = normalize_or_zero(wind.axis);
  const vec3 axial_force = axis * dot(axis, base_force);
  return axial_force + (base_force - axial_force) * static_cast<float>(exact::cos(angle)) +
         cross(axis, base_force) * static_cast<float>(exact::sin(angle));
}

// Below this, the barrier between phases costs more than another thread saves.
constexpr size_t min_springs_per_thread = 2500;
// The phases that a cache block of a large banded system runs at a time.
constexpr size_t blocking_depth = 8;
// Particles without springs run all substeps of a frame in blocks that fit the L1 cache.
constexpr size_t free_particle_block_size = 4 * tile_size;

}  // namespace

MassSpringSolver::MassSpringSolver(const MassSpringSystem& system, size_t body_index)
    : system_(system),
      body_index_(body_index),
      divergence_detector_(system),
      positions_(system.positions),
      settings_(system.settings),
      banded_layout_(make_banded_layout(system)) {
  const size_t particle_count = system.positions.size();
  const size_t slot_count = round_up(particle_count, tile_size);
  if (banded_layout_) {
    particle_slots_.resize(particle_count);
    std::ranges::iota(particle_slots_, 0);
  } else {
    indexed_layout_ = make_indexed_layout(system);
    particle_slots_ = std::move(indexed_layout_.particle_slots);
    for (AlignedFloats& records : particle_records_) {
      records.resize(particle_record_size * slot_count);
    }
  }
  // An odd number of cache lines, so that the component arrays map to different cache sets.
  stride_ = round_up(slot_count + (banded_layout_ ? banded_layout_->max_offset : 0), tile_size) +
            max_lane_count;
  masses_.assign(slot_count, 1);
  free_mask_.assign(slot_count, 0);
  if (system.non_colliding_particle_count > 0) collision_mask_.assign(slot_count, 1);
  states_.resize(6 * stride_ * (get_tableau(settings_.integrator).stage_count == 1 ? 2 : 4));
  for (size_t particle = 0; particle < particle_count; ++particle) {
    const size_t slot = particle_slots_[particle];
    set_position(particle, system.positions[particle]);
    for (int axis = 0; axis < 3; ++axis) {
      states_[(3 + axis) * stride_ + slot] = system.velocities[particle][axis];
    }
    if (particle + system.non_colliding_particle_count >= particle_count) collision_mask_[slot] = 0;
    if (system.pinned[particle] != 0) continue;
    masses_[slot] = system.masses[particle];
    free_mask_[slot] = 1;
  }
  if (!system.springs.empty()) make_partitions(slot_count);
}

void MassSpringSolver::make_partitions(size_t slot_count) {
  const size_t tile_count = slot_count / tile_size;
  const size_t max_partition_count =
      std::min(system_.springs.size() / min_springs_per_thread, tile_count);
  const size_t partition_count = std::clamp<size_t>(max_partition_count, 1, get_thread_count());
  // The work before a tile: one unit per slice and, in the indexed layout, one per batch.
  const auto get_work = [&](size_t tile) {
    const size_t slice = tile * tile_size / max_lane_count;
    return slice + (banded_layout_ ? 0 : indexed_layout_.slice_offsets[slice]);
  };
  size_t tile = 0;
  for (size_t partition = 1; partition <= partition_count; ++partition) {
    while (get_work(tile) * partition_count < get_work(tile_count) * partition) ++tile;
    partition_bounds_.push_back(tile * tile_size);
  }
}

IntegrationStage MassSpringSolver::make_stage(int phase,
                                              std::span<const StaticCollider> colliders) {
  const ButcherTableau& tableau = get_tableau(settings_.integrator);
  const int substep = phase / tableau.stage_count;
  const int stage_index = phase % tableau.stage_count;
  const double frame =
      frame_ + (substep + double{tableau.nodes[stage_index]}) / settings_.substep_count;
  IntegrationStage stage{
      .stride = stride_,
      .masses = masses_.data(),
      .free_mask = free_mask_.data(),
      .collision_mask = collision_mask_.empty() ? nullptr : collision_mask_.data(),
      .time_step = settings_.frame_duration / static_cast<float>(settings_.substep_count),
      .weight = tableau.weights[stage_index],
      .is_first_stage = stage_index == 0,
      .is_last_stage = stage_index + 1 == tableau.stage_count,
      .gravity = settings_.gravity,
      .wind = compute_wind_force(settings_.wind, frame),
      .drag = settings_.drag,
      .velocity_retention = 1.F - settings_.bounce_loss,
      .colliders = colliders};
  // A stage never writes its input state, which other threads are still reading.
  if (tableau.stage_count == 1) {
    stage.input_state = get_state((current_state_index_ + substep) % 2);
    stage.output_state = get_state((current_state_index_ + substep + 1) % 2);
    if (settings_.integrator != Integrator::euler) stage.initial_state = stage.input_state;
    return stage;
  }
  stage.initial_state = get_state(0);
  stage.input_state = get_state(stage.is_first_stage ? 0 : 1 + (stage_index - 1) % 2);
  stage.output_state = get_state(stage.is_last_stage ? 0 : 1 + stage_index % 2);
  stage.derivative_sum = get_state(3);
  if (!stage.is_last_stage) {
    stage.time_step *= tableau.nodes[stage_index + 1];
    stage.colliders = {};
  }
  return stage;
}

// Temporal blocking by split tiling. A phase's dependencies extend one halo to each side, so a
// block can run several phases alone if it shrinks by a halo in each. A second pass completes the
// slots around each block's first one. Blocks stay in the cache between phases.
void MassSpringSolver::advance_bands(int phase_count, std::span<const StaticCollider> colliders) {
  const BandedLayout& layout = banded_layout_.value();
  const size_t slot_count = masses_.size();
  const size_t halo_size = round_up(layout.max_offset, tile_size);
  // A block's edges repeat some evaluations, so blocking pays only when the cache would overflow.
  constexpr size_t max_unblocked_spring_count = 400'000;
  const size_t min_block_size = std::max<size_t>(4 * blocking_depth * halo_size, 4096);
  const auto partition_sizes =
      partition_bounds_ |
      std::views::pairwise_transform([](size_t begin, size_t end) { return end - begin; });
  const bool is_blocked = layout.bands.size() * slot_count > max_unblocked_spring_count &&
                          std::ranges::min(partition_sizes) >= min_block_size;
  const int depth = is_blocked ? blocking_depth : 1;
  const int pass_count = is_blocked ? 2 : 1;
  const auto run_pass = [&](int pass, int partition_index) {
    const size_t begin = partition_bounds_[partition_index];
    const size_t end = partition_bounds_[partition_index + 1];
    const int first_phase = pass / pass_count * depth;
    const size_t block_count = is_blocked ? (end - begin) / min_block_size : 1;
    const auto get_block_begin = [&](size_t block) {
      return begin + round_up((end - begin) * block / block_count, tile_size);
    };
    for (size_t block = 0; block < block_count; ++block) {
      const size_t first = get_block_begin(block);
      const size_t last = get_block_begin(block + 1);
      for (int level = 0; level < std::min(depth, phase_count - first_phase); ++level) {
        const size_t first_margin = first == 0 ? 0 : level * halo_size;
        const size_t last_margin = last == slot_count ? 0 : level * halo_size;
        const auto [from, to] = pass % pass_count == 0
                                    ? std::pair(first + first_margin, last - last_margin)
                                    : std::pair(first - first_margin, first + first_margin);
        if (from == to) continue;
        step_bands(make_stage(first_phase + level, colliders), layout, from, to);
      }
    }
  };
  parallel_for_with_barrier((phase_count + depth - 1) / depth * pass_count, get_partition_count(),
                            run_pass);
}

void MassSpringSolver::advance_slices(int phase_count, std::span<const StaticCollider> colliders) {
  store_particle_records(get_state(current_state_index_), stride_, masses_.size(),
                         particle_records_[0].data());
  parallel_for_with_barrier(
      phase_count, get_partition_count(), [&](int phase, int partition_index) {
        step_slices(make_stage(phase, colliders), indexed_layout_,
                    partition_bounds_[partition_index], partition_bounds_[partition_index + 1],
                    particle_records_[phase % 2].data(), particle_records_[1 - phase % 2].data());
      });
}

int MassSpringSolver::advance_free_particles(int phase_count,
                                             std::span<const StaticCollider> colliders) {
  const bool is_ballistic = settings_.integrator == Integrator::euler && settings_.drag == 0 &&
                            settings_.wind.oscillation_amplitude == 0;
  parallel_for_range(
      round_up(masses_.size(), free_particle_block_size) / free_particle_block_size, 1,
      [&](size_t first_block, size_t end_block) {
        for (size_t begin = first_block * free_particle_block_size;
             begin < end_block * free_particle_block_size; begin += free_particle_block_size) {
          const size_t end = std::min(begin + free_particle_block_size, masses_.size());
          if (is_ballistic) {
            step_ballistic(make_stage(0, colliders), settings_.substep_count, begin, end);
          }
          for (int phase = 0; !is_ballistic && phase < phase_count; ++phase) {
            step_bands(make_stage(phase, colliders), BandedLayout(), begin, end);
          }
        }
      });
  return is_ballistic ? 1 : phase_count;
}

std::expected<void, Divergence> MassSpringSolver::advance_frame(const SolverInput& input) {
  const std::vector<StaticCollider> colliders = make_static_colliders(input.colliders, body_index_);
  if (!input.pin_targets.empty()) {
    for (const PinTarget& target : input.pin_targets[body_index_]) {
      set_position(target.particle_index, target.position);
    }
  }
  const int stage_count = get_tableau(settings_.integrator).stage_count;
  const int phase_count = settings_.substep_count * stage_count;
  int swap_count = phase_count;
  if (system_.springs.empty()) {
    swap_count = advance_free_particles(phase_count, colliders);
  } else if (banded_layout_) {
    advance_bands(phase_count, colliders);
  } else {
    advance_slices(phase_count, colliders);
  }
  if (stage_count == 1) current_state_index_ = (current_state_index_ + swap_count) % 2;
  ++frame_;
  positions_ = gather_vectors(0);
  if (!divergence_detector_.has_diverged(positions_, colliders)) return {};
  return std::unexpected(Divergence{body_index_, format_stability_hint(system_)});
}

void MassSpringSolver::set_position(size_t particle, vec3 position) {
  float* components = get_state(current_state_index_) + particle_slots_[particle];
  for (int axis = 0; axis < 3; ++axis) components[axis * stride_] = position[axis];
}

std::vector<vec3> MassSpringSolver::gather_vectors(size_t first_component) const {
  const float* x = &states_[(6 * current_state_index_ + first_component) * stride_];
  std::vector<vec3> values(particle_slots_.size());
  for (size_t particle = 0; particle < values.size(); ++particle) {
    const size_t slot = particle_slots_[particle];
    values[particle] = {x[slot], x[stride_ + slot], x[2 * stride_ + slot]};
  }
  return values;
}

}  // namespace animate
