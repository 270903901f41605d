#pragma once

#include <set>

#include "core/io/gltf/gltf_file.hpp"

namespace animate {

// The file's materials, then the default material. Only the images that they use are decoded.
std::vector<Material> read_gltf_materials(const GltfFile& file);

// The texture coordinate sets that the textures of `materials` use.
std::set<int> find_texcoord_sets(std::span<const Material> materials);

}  // namespace animate
