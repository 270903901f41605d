#pragma once

#include "core/io/load_context.hpp"
#include "core/io/model.hpp"

namespace animate {

struct GltfModel {
  // Node 0 is the only root, and node i + 1 is the file's node i; the nodes of instances follow.
  // There is one object for each primitive of each node or instance.
  SceneGraph graph;
  double clip_duration = 0;  // seconds
};

struct GltfSelection {
  std::string clip;  // a name, an index or "all"; empty for the first
  double fps = 30;
  std::string variant;               // a name or an index; empty for the default materials
  bool is_variant_optional = false;  // a model without variants then ignores `variant`
};

// `bytes` is a .gltf or a .glb file. Throws InputError.
GltfModel parse_gltf(const Path& path, std::string bytes, const GltfSelection& selection,
                     LoadContext& context);

// Merges the objects, as they are at frame 0, into one rigid mesh.
Model bake_static_mesh(const GltfModel& model);

}  // namespace animate
