#pragma once

#include "core/evaluation/evaluated_scene.hpp"
#include "core/evaluation/scene_simulator.hpp"

namespace animate {

enum class EvaluationMode : uint8_t {
  render,            // in render space: world space minus the scene's world_origin
  render_positions,  // in render space, without normals and materials
  positions_only,    // in world space, without normals and materials
};

// A pure function of its arguments, so frames can be evaluated in parallel.
EvaluatedScene evaluate_scene(const Scene& scene, SimulationState state, EvaluationMode mode);

struct WorldVertices {
  std::vector<vec3> positions;
  std::vector<vec3> normals;  // empty unless requested and present
};
WorldVertices compute_world_vertices(const SceneObject& object, const EvaluatedObject& evaluated,
                                     bool with_normals);
// The same in the space of the evaluation, which keeps its precision far from the origin.
WorldVertices compute_render_vertices(const SceneObject& object, const EvaluatedObject& evaluated,
                                      bool with_normals);

}  // namespace animate
