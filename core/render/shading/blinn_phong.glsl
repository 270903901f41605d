// The scene format's shading, and the ground's. Both give display-referred color.

Vec3 shade_blinn_phong(SurfacePoint point, Vec3 base_color) {
  Vec3 normal = compute_shading_normal(point);
  Vec3 diffuse = evaluate_irradiance(normal);
  Vec3 specular = Vec3(0.0F);
  for (int index = 0; index < light_count; ++index) {
    LightSample light = sample_light(index, point.position);
    Float falloff = max(dot(normal, light.offset), 0.0F) *
                    (light.inverse_distance * light.inverse_distance * light.inverse_distance);
    falloff = max(falloff * light.attenuation, 0.0F);
    if (!any_positive(falloff)) continue;
    falloff = falloff * compute_light_visibility(index, light, point.position, point.normal);
    Vec3 irradiance = Vec3(lights[index].intensity) * falloff;
    diffuse = diffuse + irradiance;
    if (has_specular) {
      // The base is above zero, as pow(0, 0) is undefined and real files have a shininess of 0.
      Float n_dot_h = max(dot(normal, safe_normalize(light.direction + point.view)), 1e-30F);
      specular = specular + irradiance * pow_or_underflow(n_dot_h, material.shininess);
    }
  }
  if (has_map(specular_map)) specular = specular * Vec3(sample_map(specular_map));
  return base_color * diffuse + Vec3(material.specular_color) * specular;
}

// Darkens a horizontal surface by the occluded fraction of the lights that cast shadows.
Vec3 shade_shadow_catcher(Vec3 position, Vec3 base_color) {
  Float total = 1e-30F;
  Float occluded = 0.0F;
  for (int index = 0; index < shadow_count; ++index) {
    LightSample light = sample_light(index, position);
    Float occlusion = 1.0F - compute_light_visibility(index, light, position, Vec3(0.0F));
    if (shadow_count == 1 && !any_positive(occlusion)) return base_color;
    // A light without intensity exists only for its shadow.
    Float irradiance = max(max3(Vec3(lights[index].intensity)), 1e-9F) * max(light.direction.y, 0.0F) *
                       square(light.inverse_distance) * light.attenuation;
    total = total + irradiance;
    occluded = occluded + irradiance * occlusion;
  }
  return base_color * (1.0F - material.shadow_strength * occluded / total);
}
