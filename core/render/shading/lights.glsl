// Punctual lights, and percentage-closer filtering of their shadow maps.

struct LightSample {
  Vec3 offset;  // from the surface to the light
  Vec3 direction;
  Float inverse_distance;
  Float attenuation;  // by the range and the spot's cone
};

LightSample make_light_sample(Vec3 offset) {
  LightSample light;
  light.offset = offset;
  light.inverse_distance = inversesqrt(dot(offset, offset));
  light.direction = offset * light.inverse_distance;
  light.attenuation = 1.0F;
  return light;
}

LightSample sample_light(int index, Vec3 position) {
  Vec3 source = Vec3(lights[index].position_or_direction);
  if (!has_positional_lights) return make_light_sample(source);
  if (has_directional_lights) position = position * lights[index].position_or_direction.w;
  LightSample light = make_light_sample(source - position);
  if (has_spot_lights) {
    Float x = lights[index].intensity.w / light.inverse_distance;
    Float cone = saturate(dot(Vec4(lights[index].spot_scale_offset), Vec4(light.direction, 1.0F)));
    light.attenuation = saturate(1.0F - x * x * x * x) * cone * cone;
  }
  return light;
}

// Outside its map, a light is unoccluded.
Float filter_shadow_map(Vec4 clip, Float layer) {
  Vec3 ndc = Vec3(clip) * (1.0F / max(clip.w, 1e-30F));
  Float inside = clip.w - max(abs(clip.x), abs(clip.y));
  if (!any_positive(inside)) return 1.0F;
  Vec2 uv = Vec2(0.5F * ndc.x + 0.5F, 0.5F * ndc.y + 0.5F);
  return max(filter_shadow_depth(uv, layer, saturate(0.5F * ndc.z + 0.5F)), step(inside, 0.0F));
}

// The unoccluded fraction of a light. The receiver is offset along `normal` by up to one texel,
// which with the casters' slope-scaled bias prevents acne at any scale.
Float compute_light_visibility(int index, LightSample light, Vec3 position, Vec3 normal) {
  // llvmpipe would run the rest masked, in a loop that is too long to unroll.
  if (shadow_count == 0) return 1.0F;
  if (index >= shadow_count) return 1.0F;
  Vec3 offset = Vec3(0.0F);
  if (!shadow_catcher) {
    Float n_dot_l = dot(normal, light.direction);
    offset = normal * (nonzero_sign(n_dot_l) * shadows[index].texel_size *
                       (0.25F + sqrt(saturate(1.0F - n_dot_l * n_dot_l))));
  }
  if (has_cube_shadows && shadows[index].is_cube != 0.0F) {
    Vec3 d = offset * max3(abs(light.offset)) - light.offset;
    Vec3 magnitude = abs(d);
    Float is_x = step(max(magnitude.y, magnitude.z), magnitude.x);
    Float is_y = (1.0F - is_x) * step(magnitude.z, magnitude.y);
    Float is_z = 1.0F - is_x - is_y;
    // Each face permutes the axes cyclically; the layers are +x, -x, +y, -y, +z and -z.
    Vec3 face = Vec3(d.y, d.z, d.x) * is_x + Vec3(d.z, d.x, d.y) * is_y + d * is_z;
    Float layer = shadows[index].first_layer + 2.0F * is_y + 4.0F * is_z + step(face.z, 0.0F);
    return filter_shadow_map(shadows[index].world_to_clip * Vec4(face.x, face.y, abs(face.z), 1.0F), layer);
  }
  if (!shadow_catcher) position = position + offset * (shadows[index].world_to_clip * Vec4(position, 1.0F)).w;
  return filter_shadow_map(shadows[index].world_to_clip * Vec4(position, 1.0F), shadows[index].first_layer);
}
