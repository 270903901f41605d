#pragma once

#include <bitset>

#include "core/render/draw_list.hpp"
#include "core/render/render_resources.hpp"

namespace animate {

// Shading is specialized by feature, as a software rasterizer pays for every instruction at every
// sample. Shaders use the same names.
// clang-format off
#define ANIMATE_SHADER_FEATURES(X) \
  X(has_skinning) X(has_vertex_normals) X(has_tangents) X(has_vertex_color) \
  X(alpha_mode_mask) X(alpha_mode_blend) X(dithered_alpha) X(two_sided_lighting) \
  X(has_lighting) X(has_directional_lights) X(has_positional_lights) X(has_spot_lights) X(has_cube_shadows) \
  X(has_environment) X(has_specular) X(shadow_catcher) X(environment_background) \
  X(shading_model_pbr) X(specular_glossiness) X(has_clearcoat) X(has_sheen) X(has_transmission) \
  X(has_volume) X(has_dispersion) X(has_diffuse_transmission) X(has_iridescence) X(has_anisotropy) \
  X(has_radiance_target) X(has_display_target) X(has_geometry_target) X(depth_peeling)
// clang-format on
enum ShaderFeature : uint8_t { ANIMATE_SHADER_FEATURES(ANIMATE_ENUMERATOR) shader_feature_count };

// Everything that selects the code of a draw call. Without a target, only depth is written.
struct ShaderVariant {
  std::bitset<shader_feature_count> features;
  std::bitset<texture_slot_count> maps;
  // The mesh's texture coordinate sets that are interpolated, and each slot's index among them.
  uint8_t texcoord_count = 0;
  std::array<uint8_t, texture_slot_count> texcoord_indices{};
  uint8_t shadow_count = 0;
  uint16_t light_count = 0;

  bool operator[](ShaderFeature feature) const { return features[feature]; }
  bool has_target() const {
    return features[has_radiance_target] || features[has_display_target] ||
           features[has_geometry_target];
  }
  bool uses_face_normal() const {
    return features[has_lighting] &&
           (!features[has_vertex_normals] ||
            (features[two_sided_lighting] && !features[shading_model_pbr]));
  }
  bool uses_position_derivatives() const {
    return !features[has_tangents] &&
           (maps[normal_map] || maps[clearcoat_normal_map] || features[has_anisotropy]);
  }
  bool uses_brdf_lut() const {
    return features[shading_model_pbr] && features[has_lighting] && features[has_radiance_target];
  }
  bool operator==(const ShaderVariant&) const = default;
};

using TexcoordSets = std::array<int, max_material_texcoord_set_count>;

// The material's part of the variant. `texcoord_sets` receives the sets that it interpolates.
ShaderVariant select_material_variant(const DrawBatch& batch, const Submesh& submesh,
                                      TexcoordSets& texcoord_sets);

// Keeps what decides coverage and, `with_normal`, the shading normal.
ShaderVariant remove_shading(const ShaderVariant& variant, bool with_normal = false);

}  // namespace animate
