#include "core/evaluation/scene_simulator.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"

namespace animate {
namespace {

// A model collides in the space of its root node.
ColliderPose evaluate_collider_pose(const Scene& scene, const SceneObject& object, int frame) {
  const Transform transform =
      evaluate_local_transform(scene, scene.root_indices[object.node_index], frame);
  return {transform.rigid_transform, transform.scale};
}

// Pinned particles follow the object's keyframes, relative to its transform at frame 0.
void evaluate_pin_targets(const Scene& scene, const SceneObject& object, int frame,
                          std::vector<PinTarget>& targets) {
  if (!is_node_animated(scene, object.node_index)) return;
  const mat4 initial_to_current =
      evaluate_local_transform(scene, object.node_index, frame).to_matrix() *
      inverse(evaluate_local_transform(scene, object.node_index, 0).to_matrix());
  const MassSpringSystem& body = *object.body;
  targets.clear();
  for (size_t particle = 0; particle < body.pinned.size(); ++particle) {
    if (body.pinned[particle] == 0) continue;
    targets.push_back({particle, transform_point(initial_to_current, body.positions[particle])});
  }
}

}  // namespace

SceneSimulator::SceneSimulator(const Scene& scene, SolverFactory solver_factory) : scene_(scene) {
  std::vector<const MassSpringSystem*> bodies;
  for (const SceneObject& object : scene.objects) {
    if (object.collider) collider_objects_.push_back(&object);
    if (!object.body) continue;
    body_objects_.push_back(&object);
    bodies.push_back(object.body.get());
  }
  solvers_ = solver_factory(bodies);
  pin_targets_.resize(bodies.size());

  // The scene format resolves collisions with surfaces before those with meshes.
  std::ranges::stable_partition(
      collider_objects_, [](const SceneObject* object) { return !object->source_mesh_index; });
  for (const SceneObject* object : collider_objects_) {
    Collider collider{.shape = object->collider.value(),
                      .pose = evaluate_collider_pose(scene, *object, 0)};
    if (object->body) {
      // body_objects_ is in scene order, and so sorted by address.
      collider.owner_body_index =
          std::ranges::lower_bound(body_objects_, object) - body_objects_.begin();
    }
    colliders_.push_back(collider);
  }
}

void SceneSimulator::update_colliders() {
  for (size_t index = 0; index < colliders_.size(); ++index) {
    Collider& collider = colliders_[index];
    collider.previous_pose = std::exchange(
        collider.pose, evaluate_collider_pose(scene_, *collider_objects_[index], frame_));
  }
}

void SceneSimulator::advance_solver(Solver& solver) {
  for (const size_t body_index : solver.get_body_indices()) {
    evaluate_pin_targets(scene_, *body_objects_[body_index], frame_, pin_targets_[body_index]);
  }
  const auto result = solver.advance_frame({colliders_, pin_targets_});
  if (result) return;
  const auto& [body_index, hint] = result.error();
  throw InputError(scene_.file, std::format("the simulation of {} diverged at frame {}; {}",
                                            body_objects_[body_index]->display_name, frame_, hint));
}

SimulationState SceneSimulator::simulate_to_frame(int frame) {
  while (!solvers_.empty() && frame_ < frame) {
    ++frame_;
    update_colliders();
    parallel_for_tasks(solvers_.size(), [&](size_t index) { advance_solver(*solvers_[index]); });
  }
  SimulationState state{frame, std::vector<std::vector<vec3>>(body_objects_.size())};
  for (const auto& solver : solvers_) {
    for (const size_t body_index : solver->get_body_indices()) {
      state.particle_positions[body_index].assign_range(solver->get_positions(body_index));
    }
  }
  return state;
}

}  // namespace animate
