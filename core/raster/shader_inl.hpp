// The CPU side of core/render/shading/backend_inputs.md.
#if defined(ANIMATE_SHADER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMATE_SHADER_INL
#undef ANIMATE_SHADER_INL
#else
#define ANIMATE_SHADER_INL
#endif

#include "core/raster/interpolation_inl.hpp"
#include "core/render/brdf_lut.hpp"

HWY_BEFORE_NAMESPACE();
namespace animate::HWY_NAMESPACE::shading {

// The shading code of one draw call.
struct Shader : raster::FeatureFlags {
  Shader(const raster::FrameTextures& frame_textures, const raster::DrawState& draw_state,
         const Varyings& varyings)
      : FeatureFlags(draw_state.features),
        textures(frame_textures),
        draw(draw_state),
        inputs(varyings) {}

  const raster::FrameTextures& textures;
  const raster::DrawState& draw;
  const Varyings& inputs;
  const ShaderVariant& variant = draw.call->variant;
  const FrameUniforms& frame = textures.plan->uniforms;
  const MaterialUniforms& material = draw.material;
  const LightUniforms* lights = textures.plan->lights.data();
  const ShadowUniforms* shadows = textures.plan->shadow_maps.uniforms.data();
  const int light_count = variant.light_count;
  const int shadow_count = variant.shadow_count;

  Vec3 get_position() const { return inputs.position; }
  Vec3 weigh_edges(const Vec2& weights) const {
    return inputs.edges[0] * weights.x + inputs.edges[1] * weights.y;
  }
  Vec3 get_position_dx() const { return weigh_edges(inputs.weights.dx); }
  Vec3 get_position_dy() const { return weigh_edges(inputs.weights.dy); }
  // Scaling one edge keeps the product in range.
  Vec3 get_face_normal() {
    const Float scale = copysign(1.0F / max3(abs(inputs.edges[0])), inputs.winding);
    return cross(inputs.edges[0] * scale, inputs.edges[1]);
  }
  Vec3 get_vertex_normal() const { return inputs.normal; }
  Vec4 get_vertex_tangent() const { return inputs.tangent; }
  Vec4 get_vertex_color() const { return inputs.color; }
  Vec3 get_object_scale() const { return inputs.object_scale; }
  Float get_facing_sign() const {
    return copysign(1.0F, draw.call->batch->has_flipped_winding ? -inputs.winding : inputs.winding);
  }

  bool has_map(TextureSlot slot) const { return variant.maps[slot]; }
  const Interpolant<Vec2>& get_texcoords(TextureSlot slot) const {
    return inputs.texcoords[variant.texcoord_indices[slot]];
  }
  Vec4 sample_map(TextureSlot slot) const {
    return sample_texture(draw.samplers[slot], get_texcoords(slot));
  }
  Vec2 transform_derivative(TextureSlot slot, const Vec2& derivative) const {
    return has_map(slot) ? transform_uv_vector(draw.samplers[slot].uv_transform, derivative)
                         : derivative;
  }
  Vec2 get_uv_dx(TextureSlot slot) const {
    return transform_derivative(slot, get_texcoords(slot).dx);
  }
  Vec2 get_uv_dy(TextureSlot slot) const {
    return transform_derivative(slot, get_texcoords(slot).dy);
  }

  Vec3 sample_environment_atlas(Vec2 texel) const {
    return Vec3(sample_hdr_image(*textures.plan->environment_atlas, texel));
  }
  Vec3 sample_background(Vec2 uv) const {
    return Vec3(
        sample_equirectangular(*textures.plan->scene->environment.value().equirectangular, uv));
  }
  Vec3 sample_brdf_lut(Float n_dot_v, Float roughness) const {
    const Vec2 texel = Vec2{sqrt(n_dot_v), roughness} * (brdf_lut_size - 1.F) + Vec2{0.5F, 0.5F};
    return Vec3(sample_hdr_image(*draw.brdf_lut, texel));
  }
  Float filter_shadow_depth(Vec2 uv, Float layer, Float depth) const {
    return filter_shadow_atlas(*textures.shadow_atlas, uv, layer, depth);
  }
  Vec4 sample_transmission_source(Vec2 uv, Float lod) const {
    return sample_hdr_levels(textures.transmission_levels, uv, lod);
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

}  // namespace animate::HWY_NAMESPACE::shading
HWY_AFTER_NAMESPACE();

#endif
