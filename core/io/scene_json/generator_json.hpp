#pragma once

#include "core/io/scene_json/layered_mesh_json.hpp"
#include "core/physics/generators/generators.hpp"

namespace animate {

// The mesh's "cloth", "chain", "pendulum", "burst" or "soft_body", if it has one.
JsonValue find_generator(const LayeredMeshJson& keys);

// A soft body is generated from `mesh` times `scale`. The other generators create their own mesh.
SimulatedMesh read_generator(const JsonValue& generator, const Mesh& mesh, vec3 scale,
                             const SimulationSettings& settings, LoadContext& context);

}  // namespace animate
