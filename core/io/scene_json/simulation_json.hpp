#pragma once

#include "core/io/scene_json/layered_mesh_json.hpp"

namespace animate {

// Scene-level simulation settings. The `has_` flags record which keys were given explicitly.
struct SimulationDefaults {
  SimulationSettings settings;
  bool has_integrator = false;
  bool has_substep_count = false;
  bool has_drag = false;
  std::optional<Integrator> forced_integrator;
};

SimulationDefaults read_simulation_defaults(const JsonValue& scene, LoadContext& context);

// Reads the body of the "simulation" and generator keys, in world space. A generator may replace
// `mesh`.
MassSpringSystem read_body(const LayeredMeshJson& keys, SimulationDefaults defaults,
                           const Transform& initial_transform, LoadContext& context, Mesh& mesh);

}  // namespace animate
