#pragma once

#include <string>

#include "core/evaluation/evaluated_scene.hpp"

namespace animate {

int count_source_meshes(const Scene& scene);

// For each mesh, a NumPy file of its world positions: float32, shape (vertices, 3).
std::vector<std::string> encode_npy_files(const EvaluatedScene& evaluated_scene);

// Every mesh and surface, in world space.
std::string encode_obj(const EvaluatedScene& evaluated_scene);

}  // namespace animate
