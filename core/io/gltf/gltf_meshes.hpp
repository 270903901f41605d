#pragma once

#include <set>

#include "core/io/gltf/gltf_accessors.hpp"

namespace animate {

struct GltfPrimitive {
  std::shared_ptr<const Mesh> mesh;
  std::optional<int> material_index;
  std::optional<SkinWeights> skin_weights;
  std::shared_ptr<const std::vector<MorphTarget>> morph_targets;  // null if there are none
};

// Primitives without positions are skipped, as the specification allows. Of the texture coordinate
// sets above 0, only `texcoord_sets` are read.
std::vector<GltfPrimitive> read_gltf_mesh(const GltfFile& file, const JsonValue& mesh,
                                          const std::set<int>& texcoord_sets,
                                          std::optional<int> variant_index);

}  // namespace animate
