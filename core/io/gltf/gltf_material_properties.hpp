#pragma once

#include <span>
#include <string_view>

#include "core/scene/material.hpp"

namespace animate {

// A float or float vector of a Target. `path` is its JSON pointer, relative to the glTF object.
template <class Target>
struct GltfProperty {
  std::string_view path;
  int component_count;
  float* (*get_property)(Target&);
};

struct GltfTextureProperty {
  std::string_view path;  // of the textureInfo, relative to the material
  TextureSlot slot;
  bool is_srgb = false;
};

// With `is_specular_glossiness`, that extension's properties replace the metallic-roughness ones.
bool is_material_property_active(std::string_view path, bool is_specular_glossiness);

std::span<const GltfProperty<Material>> get_material_factors();
std::span<const GltfTextureProperty> get_material_textures();
// Their paths are relative to the textureInfo.
std::span<const GltfProperty<Material>> get_texture_transform_properties(TextureSlot slot);

}  // namespace animate
