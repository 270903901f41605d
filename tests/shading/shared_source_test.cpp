#include <hwy/highway.h>

#include "core/render/brdf_lut.hpp"
#include "core/render/shader_variant.hpp"
#include "core/render/shading/shading_types_inl.hpp"
#include "tests/support/catch.hpp"

HWY_BEFORE_NAMESPACE();
namespace animate::HWY_NAMESPACE::shading {
namespace {

// The least that backend_inputs.md requires: one point of the plane z = 0, in uniform light.
struct ConstantBackend {
  FrameUniforms frame{.world_to_clip = mat4(1), .eye_position = {0, 0, 1, 0}, .exposure = 1};
  MaterialUniforms material{.base_color = vec4(1),
                            .specular_color = vec3(1),
                            .roughness = 0.5F,
                            .ior = 1.5F,
                            .dielectric_f0 = 0.04F,
                            .specular_weight = 1};
  std::array<LightUniforms, 1> lights{};
  std::array<ShadowUniforms, 1> shadows{};
  int light_count = 0;
  int shadow_count = 0;
#define ANIMATE_DECLARE_FEATURE(name) bool name = false;
  ANIMATE_SHADER_FEATURES(ANIMATE_DECLARE_FEATURE)

  static bool has_map(TextureSlot /*slot*/) { return false; }
  static Vec4 sample_map(TextureSlot /*slot*/) { return Vec4(1.0F); }
  static Vec2 get_uv_dx(TextureSlot /*slot*/) { return {1.0F, 0.0F}; }
  static Vec2 get_uv_dy(TextureSlot /*slot*/) { return {0.0F, 1.0F}; }
  static Vec3 get_position() { return Vec3(0.0F); }
  static Vec3 get_position_dx() { return {1.0F, 0.0F, 0.0F}; }
  static Vec3 get_position_dy() { return {0.0F, 1.0F, 0.0F}; }
  static Vec3 get_face_normal() { return {0.0F, 0.0F, 1.0F}; }
  static Vec3 get_vertex_normal() { return {0.0F, 0.0F, 1.0F}; }
  static Vec4 get_vertex_tangent() { return {1.0F, 0.0F, 0.0F, 1.0F}; }
  static Vec4 get_vertex_color() { return Vec4(1.0F); }
  static Vec3 get_object_scale() { return Vec3(1.0F); }
  static Float get_facing_sign() { return 1.0F; }
  static Vec3 sample_environment_atlas(Vec2 /*texel*/) { return Vec3(1.0F); }
  static Vec3 sample_background(Vec2 /*uv*/) { return Vec3(1.0F); }
  static Vec4 sample_transmission_source(Vec2 /*uv*/, Float /*lod*/) { return Vec4(1.0F); }
  static Float filter_shadow_depth(Vec2 /*uv*/, Float /*layer*/, Float /*depth*/) { return 1.0F; }
  static Vec3 sample_brdf_lut(Float n_dot_v, Float roughness) {
    const vec2 texel =
        vec2(hn::GetLane(sqrt(n_dot_v)[0]), hn::GetLane(roughness[0])) * (brdf_lut_size - 1.F);
    return Vec3(
        get_brdf_lut(true)->get_texel(static_cast<int>(texel.x), static_cast<int>(texel.y)));
  }

  // clang-format off
#include "core/render/shading/common.glsl"
#include "core/render/shading/surface.glsl"
#include "core/render/shading/environment.glsl"
#include "core/render/shading/lights.glsl"
#include "core/render/shading/tone_mapping.glsl"
#include "core/render/shading/blinn_phong.glsl"
#include "core/render/shading/display_fragment.glsl"
#include "core/render/shading/brdf.glsl"
#include "core/render/shading/iridescence.glsl"
#include "core/render/shading/pbr_material.glsl"
#include "core/render/shading/transmission.glsl"
#include "core/render/shading/pbr.glsl"
#include "core/render/shading/radiance_fragment.glsl"
  // clang-format on
};

vec3 get_first_lane(const Vec3& v) {
  return {hn::GetLane(v.x[0]), hn::GetLane(v.y[0]), hn::GetLane(v.z[0])};
}

TEST_CASE("shade_radiance conserves energy through each lossless layer") {
  ConstantBackend backend;
  backend.has_lighting = backend.shading_model_pbr = true;
  backend.material.ambient = vec3(1);
  backend.material.clearcoat = backend.material.transmission = backend.material.anisotropy = 1;
  backend.material.anisotropy_direction = {1, 0};
  backend.material.sheen_color = vec3(1);
  backend.material.sheen_roughness = 0.5F;
  backend.*GENERATE(&ConstantBackend::has_lighting, &ConstantBackend::has_clearcoat,
                    &ConstantBackend::has_sheen, &ConstantBackend::has_transmission,
                    &ConstantBackend::has_anisotropy) = true;
  CHECK_NEAR(get_first_lane(Vec3(backend.shade_radiance(backend.compute_base_color()))), vec3(1),
             1e-3);
}

TEST_CASE("shade_display_color follows the cosine and inverse square laws") {
  ConstantBackend backend;
  backend.has_lighting = backend.has_positional_lights = backend.has_display_target = true;
  backend.light_count = 1;
  backend.lights[0] = {{3, 0, 4, 1}, {25, 25, 25, 0}, {0, 0, 0, 1}};
  CHECK_NEAR(get_first_lane(Vec3(backend.shade_display_color(Vec4(1.0F)))), vec3(0.8F), 1e-5);
}

TEST_CASE("invert_display_transform inverts each tone mapping") {
  ConstantBackend backend;
  backend.frame.tone_mapping =
      static_cast<float>(GENERATE(ToneMapping::neutral, ToneMapping::aces, ToneMapping::none));
  backend.frame.exposure = 2;
  const vec3 color = GENERATE(vec3(0.05F), vec3(0.2F), vec3(0.9F), vec3(0.6F, 0.5F, 0.3F));
  const Vec3 radiance = backend.invert_display_transform(Vec3(color));
  CHECK_NEAR(get_first_lane(backend.encode_srgb(backend.apply_tone_mapping(radiance))), color,
             2e-3);
}

}  // namespace
}  // namespace animate::HWY_NAMESPACE::shading
HWY_AFTER_NAMESPACE();
