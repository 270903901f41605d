#pragma once

#include "core/io/gltf/gltf_file.hpp"

namespace animate {

// Adds a root node to the empty `graph`, and under it the file's node i as node i + 1.
void read_gltf_nodes(const GltfFile& file, SceneGraph& graph);

// The graph's indices of the nodes of the default scene, or else of the first. In a file without
// scenes, every node counts.
std::vector<int> find_scene_nodes(const GltfFile& file, const SceneGraph& graph);

}  // namespace animate
