// Lookups in the atlas of environment_filter.hpp, and in the equirectangular background.

Vec3 rotate_to_environment(Vec3 direction) {
  float cosine = frame.environment_rotation.x;
  float sine = frame.environment_rotation.y;
  return Vec3(cosine * direction.x - sine * direction.z, direction.y, sine * direction.x + cosine * direction.z);
}

// To [0, 1] squared, with +y at the center.
Vec2 encode_octahedral(Vec3 direction) {
  Vec3 p = direction * (0.5F / (abs(direction.x) + abs(direction.y) + abs(direction.z) + 1e-20F));
  Float fold = max(-p.y, 0.0F);
  return Vec2(0.5F + p.x + fold * nonzero_sign(p.x), 0.5F + p.z + fold * nonzero_sign(p.z));
}

// `level` is an integer.
Vec3 sample_environment_level(Vec2 uv, Float level) {
  Float halving_count = min(level, frame.environment_halving_count);
  Float size = frame.environment_size * exp2(-halving_count);
  Float first_row = 2.0F * (frame.environment_size - size) + size * (level - halving_count);
  return sample_environment_atlas(Vec2(0.5F + uv.x * (size - 1.0F), first_row + 0.5F + uv.y * (size - 1.0F)));
}

// The radiance around `direction`, convolved with the GGX lobe of that perceptual roughness.
Vec3 evaluate_prefiltered_radiance(Vec3 direction, Float roughness) {
  if (!has_environment) return Vec3(material.ambient);
  Vec2 uv = encode_octahedral(rotate_to_environment(direction));
  Float level = 7.0F * sqrt(roughness * sqrt(roughness));
  Float lower_level = min(floor(level), 6.0F);
  Vec3 radiance = mix(sample_environment_level(uv, lower_level),
                      sample_environment_level(uv, lower_level + 1.0F), level - lower_level);
  return radiance * Vec3(frame.environment_intensity) + Vec3(material.ambient);
}

// Divided by pi. At roughness 1, the GGX filter is the cosine lobe.
Vec3 evaluate_irradiance(Vec3 normal) {
  if (!has_environment) return Vec3(material.ambient);
  Vec3 radiance = sample_environment_level(encode_octahedral(rotate_to_environment(normal)), 7.0F);
  return radiance * Vec3(frame.environment_intensity) + Vec3(material.ambient);
}

Vec3 evaluate_background(Vec3 direction) {
  Vec3 d = rotate_to_environment(direction);
  Vec2 uv = Vec2(atan(d.z, d.x) * (0.5F / shader_pi) + 0.5F,
                 atan(sqrt(d.x * d.x + d.z * d.z), d.y) * (1.0F / shader_pi));
  return sample_background(uv) * Vec3(frame.environment_intensity);
}
