#pragma once

#include "core/io/gltf/gltf.hpp"
#include "core/io/gltf/gltf_channels.hpp"

namespace animate {

std::vector<AnimationClipInfo> read_gltf_clip_info(const GltfFile& file);

// Adds the channels of the selected clips to `graph`, and returns their duration in seconds.
double read_gltf_channels(const GltfFile& file, std::span<const AnimationClipInfo> clips,
                          const GltfSelection& selection, const GltfInstanceMap& instances,
                          LoadContext& context, SceneGraph& graph);

}  // namespace animate
