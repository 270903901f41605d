#pragma once

#include "core/io/gltf/gltf_file.hpp"

namespace animate {

// What the elements of a file became in the graph. One element may have several instances.
struct GltfInstanceMap {
  std::multimap<int, int> morphed_objects;  // object indices by the graph's node index
  std::multimap<int, int> cameras;          // the graph's indices by the file's
  std::multimap<int, int> lights;
};

std::vector<float> read_key_times(const GltfFile& file, const JsonValue& sampler);

// Adds an animation channel, which targets a node or a KHR_animation_pointer, to `graph`.
// `time_base` is a sampler without a track. Returns false if the pointer is not supported.
bool read_gltf_channel(const GltfFile& file, const JsonValue& channel, const JsonValue& sampler,
                       const AnimationSampler& time_base, const GltfInstanceMap& instances,
                       SceneGraph& graph);

}  // namespace animate
