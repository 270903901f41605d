#pragma once

#include <array>
#include <memory>
#include <optional>

#include "core/image/image.hpp"

namespace animate {

enum class WrapMode : uint8_t { repeat, clamp, mirror };
enum class FilterMode : uint8_t { nearest, linear };

struct Texture {
  std::shared_ptr<const Image> image;  // null when the slot is unused
  // The mesh's coordinates are scaled, rotated and offset to give the image's, where v = 0 is its
  // first row. The rotation is in radians, as in KHR_texture_transform.
  vec2 uv_scale{1};
  float uv_rotation = 0;
  vec2 uv_offset{0};
  int texcoord_set = 0;
  bool is_srgb = false;
  std::array<WrapMode, 2> wrap{WrapMode::repeat, WrapMode::repeat};
  FilterMode mag_filter = FilterMode::linear;
  FilterMode min_filter = FilterMode::linear;
  std::optional<FilterMode> mip_filter = FilterMode::linear;

  bool operator==(const Texture&) const = default;
};

// Shaders use the same names. Channels are as glTF defines them. `specular_map` is Blinn-Phong's,
// KHR_materials_specular's color, or the specular-glossiness texture.
// clang-format off
#define ANIMATE_TEXTURE_SLOTS(X) \
  X(base_color_map) X(specular_map) X(emission_map) X(normal_map) X(occlusion_map) \
  X(metallic_roughness_map) X(specular_weight_map) X(clearcoat_map) X(clearcoat_roughness_map) \
  X(clearcoat_normal_map) X(sheen_color_map) X(sheen_roughness_map) X(transmission_map) \
  X(thickness_map) X(diffuse_transmission_map) X(diffuse_transmission_color_map) X(iridescence_map) \
  X(iridescence_thickness_map) X(anisotropy_map)
// clang-format on
#define ANIMATE_ENUMERATOR(name) name,
enum TextureSlot : uint8_t { ANIMATE_TEXTURE_SLOTS(ANIMATE_ENUMERATOR) texture_slot_count };

// The distinct texture coordinate sets that one material may use; a mesh may have any number.
inline constexpr size_t max_material_texcoord_set_count = 6;

enum class ShadingModel : uint8_t {
  blinn_phong,         // gives display-referred color
  metallic_roughness,  // gives linear radiance, which is tone mapped
};
enum class AlphaMode : uint8_t { opaque, mask, blend };
enum class BackFaceMode : uint8_t { keep_normal, flip_normal, cull };

// The factors of glTF's material extensions, with their defaults.
struct MaterialExtensions {
  float emission_strength = 1;
  float ior = 1.5F;  // 0 stands for infinity
  float specular_weight = 1;
  vec3 specular_color{1};  // also KHR_materials_pbrSpecularGlossiness's factor
  bool is_specular_glossiness = false;
  float glossiness = 1;
  float clearcoat = 0;
  float clearcoat_roughness = 0;
  float clearcoat_normal_scale = 1;
  vec3 sheen_color{0};
  float sheen_roughness = 0;
  float transmission = 0;
  float thickness = 0;                                                  // in the mesh's units
  float attenuation_distance = std::numeric_limits<float>::infinity();  // in world units
  vec3 attenuation_color{1};
  float dispersion = 0;
  float diffuse_transmission = 0;
  vec3 diffuse_transmission_color{1};
  float iridescence = 0;
  float iridescence_ior = 1.3F;
  float min_iridescence_thickness = 100;  // nanometers
  float max_iridescence_thickness = 400;
  float anisotropy = 0;
  float anisotropy_rotation = 0;  // radians

  bool operator==(const MaterialExtensions&) const = default;
};

// Everything but the base color: objects with equal meshes and parameters are drawn instanced.
struct MaterialParams {
  ShadingModel shading_model = ShadingModel::blinn_phong;
  bool unlit = false;
  vec3 specular{0};
  float shininess = 10;
  vec3 emission{0};
  float ambient_boost = 0;  // keeps debug geometry visible in a scene without lights
  float metallic = 1;
  float roughness = 1;
  float normal_scale = 1;
  float occlusion_strength = 1;
  AlphaMode alpha_mode = AlphaMode::opaque;
  float alpha_cutoff = 0.5F;  // with `blend`, the minimum alpha in the geometry buffers
  BackFaceMode back_face_mode = BackFaceMode::keep_normal;
  MaterialExtensions extensions;
  std::array<Texture, texture_slot_count> textures;

  bool operator==(const MaterialParams&) const = default;
};

struct Material {
  vec4 base_color{1};
  MaterialParams params;
};

}  // namespace animate
