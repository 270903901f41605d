// The OpenGL side of core/render/shading/backend_inputs.md.

#define Float float
#define Vec2 vec2
#define Vec3 vec3
#define Vec4 vec4

in vec3 world_position;
in vec3 world_normal;
in vec4 world_tangent;
in vec4 interpolated_color;
in vec2 texcoords[texcoord_array_size];
flat in vec3 object_scale;

layout(std140) uniform FrameBlock {
  FrameUniforms frame;
};
layout(std140) uniform LightBlock {
  LightUniforms lights[light_count > 0 ? light_count : 1];
};
layout(std140) uniform ShadowBlock {
  ShadowUniforms shadows[shadow_count > 0 ? shadow_count : 1];
};
layout(std140) uniform MaterialBlock {
  MaterialUniforms material;
  mat2x3 uv_transform_rows[texture_slot_count];
};

uniform sampler2D environment_atlas;
uniform sampler2D background_map;
uniform sampler2D brdf_lut;
uniform sampler2DArrayShadow shadow_maps;
uniform sampler2D transmission_source;
uniform sampler2D peeled_depth;
uniform float peeled_depth_bias;

#define any_positive(x) true
#define pow_or_underflow pow
#define get_position() world_position
#define get_position_dx() dFdx(world_position)
#define get_position_dy() dFdy(world_position)
#define get_face_normal() cross(safe_normalize(get_position_dx()), safe_normalize(get_position_dy()))
#define get_vertex_normal() world_normal
#define get_vertex_tangent() world_tangent
#define get_vertex_color() interpolated_color
#define get_object_scale() object_scale
#define get_facing_sign() (gl_FrontFacing ? 1.0 : -1.0)

// gl/shader_source.cpp defines the pasted names for each slot.
#define has_map(slot) has_##slot
#define sample_map(slot) sample_##slot
#define get_uv_dx(slot) dFdx(uv_##slot)
#define get_uv_dy(slot) dFdy(uv_##slot)

vec2 transform_uv(vec2 uv, mat2x3 rows) {
  return uv * mat2(rows) + vec2(rows[0].z, rows[1].z);
}

// The mip level is computed here, as llvmpipe's own comes from an approximate logarithm, and is
// sharper than a GPU's.
vec4 sample_texture(sampler2D map, vec2 uv) {
  vec2 size = vec2(textureSize(map, 0));
  vec2 dpdx = dFdx(uv) * size;
  vec2 dpdy = dFdy(uv) * size;
  return textureLod(map, uv, 0.5 * log2(max(max(dot(dpdx, dpdx), dot(dpdy, dpdy)), 1e-6)));
}

vec3 sample_environment_atlas(vec2 texel) {
  return textureLod(environment_atlas, texel / vec2(textureSize(environment_atlas, 0)), 0).rgb;
}

vec3 sample_background(vec2 uv) {
  return textureLod(background_map, uv, 0).rgb;
}

vec3 sample_brdf_lut(float n_dot_v, float roughness) {
  vec2 texel = 0.5 + vec2(sqrt(n_dot_v), roughness) * (brdf_lut_size - 1);
  return textureLod(brdf_lut, texel / brdf_lut_size, 0).rgb;
}

// Four bilinear comparisons.
float filter_shadow_depth(vec2 uv, float layer, float depth) {
  vec2 radius = vec2(0.5, -0.5) * frame.shadow_texel_size;
  return 0.25 * (texture(shadow_maps, vec4(uv + radius.yy, layer, depth)) +
                 texture(shadow_maps, vec4(uv + radius.xy, layer, depth)) +
                 texture(shadow_maps, vec4(uv + radius.yx, layer, depth)) +
                 texture(shadow_maps, vec4(uv + radius.xx, layer, depth)));
}

vec4 sample_transmission_source(vec2 uv, float lod) {
  return textureLod(transmission_source, uv, lod);
}
