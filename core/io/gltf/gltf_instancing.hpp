#pragma once

#include "core/io/gltf/gltf_file.hpp"

namespace animate {

// The graph's nodes at which the mesh of the file's `node` is drawn: `node_index` itself or, with
// EXT_mesh_gpu_instancing, a new child of it for each instance.
std::vector<int> add_instance_nodes(const GltfFile& file, const JsonValue& node, int node_index,
                                    size_t primitive_count, SceneGraph& graph);

}  // namespace animate
