#include "core/render/uniform_values.hpp"

#include <cmath>

#include "core/base/exact_math.hpp"

namespace animate {
namespace {

vec2 compute_cosine_and_sine(double radians) {
  return radians == 0 ? vec2(1, 0) : vec2(exact::cos(radians), exact::sin(radians));
}

void set_extension_uniforms(const MaterialExtensions& factors, MaterialUniforms& uniforms) {
  // KHR_materials_ior uses 0 for infinity.
  uniforms.ior = factors.ior == 0 ? 1e6F : std::max(factors.ior, 1.F);
  const float amplitude = (uniforms.ior - 1) / (uniforms.ior + 1);
  uniforms.dielectric_f0 = amplitude * amplitude;
  uniforms.specular_color = factors.specular_color;
  uniforms.specular_weight = factors.specular_weight;
  uniforms.glossiness = factors.glossiness;
  uniforms.clearcoat = factors.clearcoat;
  uniforms.clearcoat_roughness = factors.clearcoat_roughness;
  uniforms.clearcoat_normal_scale = factors.clearcoat_normal_scale;
  uniforms.sheen_color = factors.sheen_color;
  uniforms.sheen_roughness = factors.sheen_roughness;
  uniforms.transmission = std::min(factors.transmission, 1.F);
  uniforms.thickness = factors.thickness;
  if (std::isnormal(factors.attenuation_distance)) {
    const dvec3 color = clamp(dvec3(factors.attenuation_color), 1e-30, 1.0);
    uniforms.absorption = dvec3(exact::log2(color.r), exact::log2(color.g), exact::log2(color.b)) /
                          double{factors.attenuation_distance};
  }
  uniforms.dispersion = factors.dispersion;
  uniforms.diffuse_transmission = factors.diffuse_transmission;
  uniforms.diffuse_transmission_color = factors.diffuse_transmission_color;
  uniforms.iridescence = factors.iridescence;
  uniforms.iridescence_ior = factors.iridescence_ior;
  uniforms.iridescence_thickness_range = {factors.min_iridescence_thickness,
                                          factors.max_iridescence_thickness};
  uniforms.anisotropy = factors.anisotropy;
  uniforms.anisotropy_direction = compute_cosine_and_sine(factors.anisotropy_rotation);
}

}  // namespace

FrameUniforms make_frame_uniforms(const DrawList& draw_list) {
  const Scene& scene = *draw_list.scene;
  const CameraView& view = draw_list.view;
  const vec3 backward = view.camera_to_world[2];
  FrameUniforms uniforms{
      .world_to_clip = view.world_to_clip,
      .eye_position = view.eye_position,
      .view_depth_plane = {-backward, dot(backward, vec3(view.camera_to_world[3]))},
      .exposure = scene.render_settings.exposure,
      .tone_mapping = static_cast<float>(scene.render_settings.tone_mapping)};
  if (const auto& environment = scene.environment) {
    const dvec3 right = view.camera_to_world[0];
    const double camera_yaw = environment->is_studio ? exact::atan2(-right.z, right.x) : 0;
    uniforms.environment_intensity = environment->intensity;
    uniforms.environment_rotation =
        compute_cosine_and_sine(glm::radians(environment->rotation) + camera_yaw);
  }
  return uniforms;
}

MaterialUniforms make_material_uniforms(const DrawCall& call, const PreparedScene& scene) {
  const auto& [base_color, params] = call.get_material();
  MaterialUniforms uniforms{
      .base_color = call.batch->base_color.value_or(base_color),
      .emission = params.emission,
      .alpha_cutoff = params.alpha_cutoff,
      .ambient = scene.ambient + params.ambient_boost,
      .shadow_strength = scene.ground_plane ? scene.ground_plane->shadow_strength : 0,
      .specular_color = params.specular,
      .shininess = params.shininess,
      .metallic = params.metallic,
      .roughness = params.roughness,
      .normal_scale = params.normal_scale,
      .occlusion_strength = params.occlusion_strength};
  if (params.shading_model != ShadingModel::metallic_roughness) return uniforms;
  uniforms.ambient = scene.pbr_ambient;
  // KHR_materials_unlit ignores the emission.
  uniforms.emission *= is_unlit(*call.batch, params) ? 0 : params.extensions.emission_strength;
  set_extension_uniforms(params.extensions, uniforms);
  return uniforms;
}

glm::mat3x2 compute_uv_transform(const Texture& texture) {
  const vec2 axis = compute_cosine_and_sine(-texture.uv_rotation);
  return {axis * texture.uv_scale.x, vec2(-axis.y, axis.x) * texture.uv_scale.y, texture.uv_offset};
}

}  // namespace animate
