#pragma once

#include <expected>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/physics/collision/collider.hpp"

namespace animate {

struct MassSpringSystem;

// The world position of a pinned particle at the end of a frame.
struct PinTarget {
  size_t particle_index = 0;
  vec3 position{0};
};

// The kinematic state that drives one frame. A body index refers to the argument of make_solvers.
struct SolverInput {
  std::span<const Collider> colliders;  // in resolution order
  // By body index, or empty. A pinned particle without a target keeps its position.
  std::span<const std::vector<PinTarget>> pin_targets;
};

struct Divergence {
  size_t body_index = 0;
  std::string hint;  // the scene keys to change, for the error message
};

// Integrates a group of bodies that may interact. Solvers share no state, so they run in parallel.
// Results must be bitwise identical on every SIMD target and thread count.
class Solver {
 public:
  virtual ~Solver() = default;

  virtual std::span<const size_t> get_body_indices() const = 0;

  // Advances every body of the group by one frame.
  virtual std::expected<void, Divergence> advance_frame(const SolverInput& input) = 0;

  // World positions of the particles of one of get_body_indices(), valid until advance_frame.
  virtual std::span<const vec3> get_positions(size_t body_index) const = 0;
};

// Partitions `bodies` into groups and makes a solver for each. The bodies must outlive the solvers.
std::vector<std::unique_ptr<Solver>> make_solvers(std::span<const MassSpringSystem* const> bodies);

// A replacement for make_solvers.
using SolverFactory = std::function_ref<decltype(make_solvers)>;

}  // namespace animate
