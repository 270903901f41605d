#pragma once

#include "core/geometry/mesh.hpp"
#include "core/scene/material.hpp"

namespace animate {

// Geometry as a file or a generator gives it. Without materials, the scene chooses one. Normals
// that the source omits are absent or zero.
struct Model {
  Mesh mesh;
  std::vector<Material> materials;
  vec3 origin{0};                     // the mesh's positions are relative to it
  std::vector<int> smoothing_groups;  // for generate_missing_normals()
};

}  // namespace animate
