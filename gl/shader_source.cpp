#include "gl/shader_source.hpp"

#include <format>

#include "core/render/brdf_lut.hpp"

namespace animate::gl {
namespace {

// NOLINTBEGIN(modernize-avoid-c-arrays): #embed determines the sizes.
constexpr char vertex_source[] = {
#embed "gl/shaders/mesh.vert" suffix(, 0)
};
constexpr char surface_source[] = {
#embed "core/render/shading/uniforms.glsl" suffix(, )
#embed "gl/shaders/inputs.frag" suffix(, )
#embed "core/render/shading/common.glsl" suffix(, )
#embed "core/render/shading/surface.glsl" suffix(, )
#embed "gl/shaders/coverage.frag" suffix(, 0)
};
constexpr char lighting_source[] = {
#embed "core/render/shading/environment.glsl" suffix(, )
#embed "core/render/shading/lights.glsl" suffix(, 0)
};
constexpr char display_source[] = {
#embed "core/render/shading/tone_mapping.glsl" suffix(, )
#embed "core/render/shading/blinn_phong.glsl" suffix(, )
#embed "core/render/shading/display_fragment.glsl" suffix(, )
#embed "gl/shaders/display_main.frag" suffix(, 0)
};
constexpr char radiance_source[] = {
#embed "core/render/shading/brdf.glsl" suffix(, )
#embed "core/render/shading/iridescence.glsl" suffix(, )
#embed "core/render/shading/pbr_material.glsl" suffix(, )
#embed "core/render/shading/transmission.glsl" suffix(, )
#embed "core/render/shading/pbr.glsl" suffix(, )
#embed "core/render/shading/radiance_fragment.glsl" suffix(, )
#embed "gl/shaders/radiance_main.frag" suffix(, 0)
};
constexpr char geometry_source[] = {
#embed "gl/shaders/geometry_main.frag" suffix(, 0)
};
constexpr char depth_source[] = {
#embed "gl/shaders/depth_main.frag" suffix(, 0)
};
// NOLINTEND(modernize-avoid-c-arrays)

std::string define_constants(const ShaderVariant& variant) {
  constexpr std::array feature_names{ANIMATE_SHADER_FEATURES(ANIMATE_NAME)};
  std::string source = std::format(
      "#version 330 core\n#define light_count {}\n#define shadow_count {}\n"
      "#define texcoord_array_size {}\n#define texture_slot_count {}\n#define brdf_lut_size {}.0\n",
      variant.light_count, variant.shadow_count, std::max<int>(variant.texcoord_count, 1),
      texture_slot_names.size(), brdf_lut_size);
  for (size_t feature = 0; feature < feature_names.size(); ++feature) {
    source += std::format("#define {} {}\n", feature_names[feature], variant.features[feature]);
  }
  return source;
}

// An unused slot declares no sampler, as OpenGL guarantees a shader only 16.
std::string define_texture_slot(const ShaderVariant& variant, size_t slot) {
  if (!variant.maps[slot]) {
    return std::format(
        "#define has_{0} false\n#define uv_{0} texcoords[0]\n#define sample_{0} vec4(1)\n",
        texture_slot_names[slot]);
  }
  return std::format(
      "uniform sampler2D {0};\n#define has_{0} true\n"
      "#define uv_{0} transform_uv(texcoords[{1}], uv_transform_rows[{2}])\n"
      "#define sample_{0} sample_texture({0}, uv_{0})\n",
      texture_slot_names[slot], variant.texcoord_indices[slot], slot);
}

}  // namespace

std::string make_vertex_source(const ShaderVariant& variant) {
  return define_constants(variant) + std::data(vertex_source);
}

std::string make_fragment_source(const ShaderVariant& variant) {
  std::string source = define_constants(variant);
  for (size_t slot = 0; slot < texture_slot_count; ++slot) {
    source += define_texture_slot(variant, slot);
  }
  source += std::data(surface_source);
  if (variant[has_geometry_target]) return source + std::data(geometry_source);
  if (!variant.has_target()) return source + std::data(depth_source);
  return source + std::data(lighting_source) +
         (variant[shading_model_pbr] ? std::data(radiance_source) : std::data(display_source));
}

}  // namespace animate::gl
