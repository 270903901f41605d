#pragma once

#include <optional>
#include <span>

#include "core/physics/mass_spring/kernels.hpp"
#include "core/physics/mass_spring/stability.hpp"
#include "core/physics/solver.hpp"

namespace animate {

// Explicit integration of one mass-spring system. Colliders and pins jump to their end-of-frame
// state before the first substep. Results are bitwise identical in both spring layouts.
class MassSpringSolver final : public Solver {
 public:
  // `system` must outlive the solver.
  explicit MassSpringSolver(const MassSpringSystem& system, size_t body_index = 0);

  std::span<const size_t> get_body_indices() const override { return {&body_index_, 1}; }
  std::expected<void, Divergence> advance_frame(const SolverInput& input) override;
  std::span<const vec3> get_positions(size_t /*body_index*/) const override { return positions_; }

  std::vector<vec3> gather_velocities() const { return gather_vectors(3); }
  bool is_banded() const { return banded_layout_.has_value(); }

 private:
  void make_partitions(size_t slot_count);
  int get_partition_count() const { return static_cast<int>(partition_bounds_.size()) - 1; }
  // A phase is one stage of one substep.
  void advance_bands(int phase_count, std::span<const StaticCollider> colliders);
  void advance_slices(int phase_count, std::span<const StaticCollider> colliders);
  // Returns the number of state buffer swaps.
  int advance_free_particles(int phase_count, std::span<const StaticCollider> colliders);
  IntegrationStage make_stage(int phase, std::span<const StaticCollider> colliders);
  void set_position(size_t particle, vec3 position);
  // Three consecutive component arrays of the current state, in particle order.
  std::vector<vec3> gather_vectors(size_t first_component) const;
  float* get_state(size_t index) { return &states_[6 * stride_ * index]; }

  const MassSpringSystem& system_;
  size_t body_index_;
  DivergenceDetector divergence_detector_;
  std::vector<vec3> positions_;
  SimulationSettings settings_;
  std::optional<BandedLayout> banded_layout_;
  IndexedLayout indexed_layout_;     // empty if there is a banded layout
  std::vector<int> particle_slots_;  // each particle's index in the component arrays
  size_t stride_ = 0;
  AlignedFloats masses_;
  AlignedFloats free_mask_;
  AlignedFloats collision_mask_;
  AlignedFloats states_;
  std::array<AlignedFloats, 2> particle_records_;  // indexed layout only, by phase parity
  size_t current_state_index_ = 0;                 // 0 or 1
  // Partition i, one thread's slots, is from bound i up to bound i + 1. Bounds are aligned to
  // tiles.
  std::vector<size_t> partition_bounds_{0};
  int frame_ = 0;
};

}  // namespace animate
