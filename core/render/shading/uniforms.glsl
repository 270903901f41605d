// The constants of a frame, a light and a draw call. Members are ordered so that the std140 layout
// equals the C++ layout.

struct FrameUniforms {
  mat4 world_to_clip;     // of the whole image
  vec4 eye_position;      // with w = 0, the direction to an orthographic camera
  vec4 view_depth_plane;  // its dot product with a point is the distance along the view axis
  vec3 environment_intensity;
  float environment_size;  // of the atlas's first level, in texels
  vec2 environment_rotation;  // cosine and sine, about +y
  float environment_halving_count;  // the number of levels that are larger than the smallest
  float transmission_lod_bias;
  vec3 matte_radiance;  // assumed behind glass where the background is transparent
  float exposure;
  float tone_mapping;  // a ToneMapping value
  float shadow_texel_size;  // in texture coordinates
  vec2 padding;
};

struct LightUniforms {
  vec4 position_or_direction;  // with w = 0, the direction to the light
  vec4 intensity;              // divided by pi; w is 1 / range, or 0
  vec4 spot_scale_offset;      // dot(xyz, direction to the light) + w is the spot's attenuation
};

struct ShadowUniforms {
  mat4 world_to_clip;  // of the light's one map, or of the +z face of its six
  float first_layer;
  float texel_size;  // in world units, at w = 1
  float is_cube;     // 0 or 1
  float padding;
};

struct MaterialUniforms {
  vec4 base_color;
  vec3 emission;
  float alpha_cutoff;
  vec3 ambient;
  float shadow_strength;
  vec3 specular_color;
  float shininess;
  float metallic;
  float roughness;
  float normal_scale;
  float occlusion_strength;
  float ior;
  float dielectric_f0;
  float specular_weight;
  float glossiness;
  float clearcoat;
  float clearcoat_roughness;
  float clearcoat_normal_scale;
  float transmission;
  vec3 sheen_color;
  float sheen_roughness;
  vec3 absorption;  // log2 of the transmittance over one world unit
  float thickness;
  vec3 diffuse_transmission_color;
  float diffuse_transmission;
  float iridescence;
  float iridescence_ior;
  vec2 iridescence_thickness_range;  // nanometers
  vec2 anisotropy_direction;
  float anisotropy;
  float dispersion;
};
