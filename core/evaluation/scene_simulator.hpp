#pragma once

#include <memory>
#include <vector>

#include "core/physics/solver.hpp"
#include "core/scene/scene.hpp"

namespace animate {

// The part of a frame's state that depends on earlier frames.
struct SimulationState {
  int frame = 0;
  std::vector<std::vector<vec3>>
      particle_positions;  // world positions, per simulated object in scene order
};

// Drives a scene's solvers with its animated colliders and pins. The scene must outlive it.
class SceneSimulator {
 public:
  explicit SceneSimulator(const Scene& scene, SolverFactory solver_factory = make_solvers);

  // `frame` must not decrease between calls. Throws InputError if a simulation diverges.
  SimulationState simulate_to_frame(int frame);

 private:
  void update_colliders();
  void advance_solver(Solver& solver);

  const Scene& scene_;
  std::vector<std::unique_ptr<Solver>> solvers_;
  std::vector<const SceneObject*> body_objects_;      // by body index
  std::vector<std::vector<PinTarget>> pin_targets_;   // by body index
  std::vector<const SceneObject*> collider_objects_;  // parallel to colliders_
  std::vector<Collider> colliders_;
  int frame_ = 0;
};

}  // namespace animate
