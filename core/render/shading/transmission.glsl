// Screen-space refraction for KHR_materials_transmission, _volume and _dispersion.

// The path through the volume, in world units.
Vec3 compute_refracted_path(SurfacePoint point, PbrMaterial m, float ior) {
  float eta = 1.0F / ior;
  Float cos_incident = dot(m.normal, point.view);
  Float cos_refracted = sqrt(saturate(1.0F - eta * eta * (1.0F - cos_incident * cos_incident)));
  Vec3 direction = m.normal * (eta * cos_incident - cos_refracted) - point.view * eta;
  return direction * get_object_scale() * m.thickness;
}

// Beer's law.
Vec3 compute_transmittance(Float path_length) {
  return exp2(Vec3(material.absorption) * path_length);
}

// Roughness blurs nothing at an index of 1, and has its full effect from 1.5.
Float compute_refraction_roughness(PbrMaterial m) {
  return m.roughness * saturate(2.0F * material.ior - 2.0F);
}

Vec4 sample_refracted_ray(SurfacePoint point, PbrMaterial m, float ior) {
  Vec3 exit_point = point.position;
  if (has_volume) exit_point = exit_point + compute_refracted_path(point, m, ior);
  Vec4 clip = frame.world_to_clip * Vec4(exit_point, 1.0F);
  Float scale = 0.5F / max(clip.w, 1e-30F);
  // At roughness 1, the filter spans the image.
  Float lod = 10.0F * compute_refraction_roughness(m) + frame.transmission_lod_bias;
  return sample_transmission_source(Vec2(clip.x * scale + 0.5F, clip.y * scale + 0.5F), max(lod, 0.0F));
}

// What lies behind the surface, with premultiplied alpha.
Vec4 sample_transmitted_radiance(SurfacePoint point, PbrMaterial m) {
  Vec4 green = sample_refracted_ray(point, m, material.ior);
  if (!has_dispersion) return green;
  float half_spread = 0.025F * (material.ior - 1.0F) * material.dispersion;
  return Vec4(sample_refracted_ray(point, m, material.ior - half_spread).x, green.y,
              sample_refracted_ray(point, m, material.ior + half_spread).z, green.w);
}

// Returns premultiplied radiance and coverage. One alpha cannot hold a tint or a highlight over a
// transparent background, so the result is exact over matte_radiance, and approximate over others.
Vec4 composite_transmission(Vec3 reflected, Vec3 throughput, Vec4 behind) {
  Vec3 matte = Vec3(frame.matte_radiance);
  Vec3 radiance = reflected + throughput * Vec3(behind);
  Vec3 background_throughput = throughput * (1.0F - behind.w);
  Float highlight_coverage = max3(radiance) / (max3(radiance) + max3(matte));
  Float transparency = min(min3(background_throughput), 1.0F - highlight_coverage);
  return Vec4(radiance + matte * (background_throughput - Vec3(transparency)), 1.0F - transparency);
}
