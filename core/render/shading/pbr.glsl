// glTF's metallic-roughness BRDF and its layers, for punctual and image-based light.

// The response of each lobe to one source of light, before Fresnel weighting.
struct LobeRadiance {
  Vec3 diffuse;  // everything beneath the dielectric's specular layer
  Vec3 specular;
  Vec3 sheen;
  Vec3 clearcoat;
  Vec3 metal_fresnel;
  Vec3 dielectric_fresnel;
  Float sheen_albedo;
};

// A lobe narrower than this makes the highlight of a punctual light smaller than a sample.
Float compute_punctual_alpha(Float roughness) {
  return square(max(roughness, 0.045F));
}

// The layering of the specification's appendix B, and of each extension.
Vec3 combine_lobes(PbrMaterial m, LobeRadiance lobes) {
  Vec3 metal_fresnel = lobes.metal_fresnel;
  Vec3 dielectric_fresnel = lobes.dielectric_fresnel;
  if (has_iridescence) {
    metal_fresnel = mix(metal_fresnel, m.iridescent_metal_fresnel, m.iridescence);
    dielectric_fresnel = mix(dielectric_fresnel, m.iridescent_dielectric_fresnel, m.iridescence);
  }
  Vec3 dielectric = lobes.diffuse * saturate(1.0F - max3(dielectric_fresnel)) + lobes.specular * dielectric_fresnel;
  Vec3 radiance = mix(dielectric, lobes.specular * metal_fresnel, m.metallic);
  if (has_sheen) {
    radiance = radiance * (1.0F - max3(m.sheen_color) * lobes.sheen_albedo) + lobes.sheen * m.sheen_color;
  }
  if (has_clearcoat) radiance = mix(radiance, lobes.clearcoat, m.clearcoat_weight);
  return radiance;
}

// `front` and `back` are the irradiance on each side, divided by pi.
Vec3 evaluate_diffuse_layer(PbrMaterial m, Vec3 front, Vec3 back) {
  Vec3 radiance = m.base_color * front;
  if (has_diffuse_transmission) {
    Vec3 transmitted = m.diffuse_transmission_color * back;
    if (has_volume) {
      transmitted = transmitted * compute_transmittance(m.thickness * dot(get_object_scale(), Vec3(1.0F / 3.0F)));
    }
    radiance = mix(radiance, transmitted, m.diffuse_transmission);
  }
  if (has_transmission) radiance = radiance * (1.0F - m.transmission);
  return radiance;
}

// The color of the light that passes through, before the specular layers.
Vec3 compute_transmission_tint(SurfacePoint point, PbrMaterial m) {
  Vec3 tint = m.base_color * m.transmission;
  if (!has_volume) return tint;
  return tint * compute_transmittance(length(compute_refracted_path(point, m, material.ior)));
}

Float evaluate_specular_lobe(PbrMaterial m, Vec3 view, Vec3 light) {
  Float alpha = compute_punctual_alpha(m.roughness);
  if (!has_anisotropy) return evaluate_ggx(m.normal, view, light, alpha);
  TangentFrame basis = m.anisotropy_frame;
  return evaluate_anisotropic_ggx(multiply_rows(basis.tangent, basis.bitangent, m.normal, view),
                                  multiply_rows(basis.tangent, basis.bitangent, m.normal, light),
                                  mix(alpha, 1.0F, m.anisotropy * m.anisotropy), alpha);
}

// For a light of unit intensity.
Vec3 evaluate_punctual_light(SurfacePoint point, PbrMaterial m, Vec3 light) {
  Float signed_n_dot_l = dot(m.normal, light);
  Float n_dot_l = saturate(signed_n_dot_l);
  Float back_n_dot_l = saturate(-signed_n_dot_l);
  // A light behind the surface is mirrored to the front, where its Fresnel term is defined.
  Vec3 mirrored = light;
  if (has_transmission || has_diffuse_transmission) mirrored = light + m.normal * (2.0F * back_n_dot_l);
  Vec3 half_vector = safe_normalize(point.view + mirrored);
  Float schlick_weight = compute_schlick_weight(abs(dot(point.view, half_vector)));

  LobeRadiance lobes;
  lobes.metal_fresnel = mix(m.base_color, Vec3(1.0F), schlick_weight);
  lobes.dielectric_fresnel = mix(m.dielectric_f0, Vec3(m.dielectric_f90), schlick_weight);
  lobes.diffuse = evaluate_diffuse_layer(m, Vec3(n_dot_l), Vec3(back_n_dot_l));
  if (has_transmission) {
    Float btdf = evaluate_ggx(m.normal, point.view, mirrored, compute_punctual_alpha(compute_refraction_roughness(m)));
    lobes.diffuse = lobes.diffuse + compute_transmission_tint(point, m) * (btdf * back_n_dot_l);
  }
  lobes.specular = Vec3(evaluate_specular_lobe(m, point.view, light) * n_dot_l);
  if (has_sheen) {
    lobes.sheen = Vec3(evaluate_sheen(m.n_dot_v, n_dot_l, dot(m.normal, half_vector), square(m.sheen_roughness)) * n_dot_l);
    lobes.sheen_albedo = max(sample_brdf_lut(m.n_dot_v, m.sheen_roughness).z, sample_brdf_lut(n_dot_l, m.sheen_roughness).z);
  }
  if (has_clearcoat) {
    lobes.clearcoat = Vec3(evaluate_ggx(m.clearcoat_normal, point.view, light, compute_punctual_alpha(m.clearcoat_roughness)) *
                           saturate(dot(m.clearcoat_normal, light)));
  }
  return combine_lobes(m, lobes);
}

// The directional albedo of the GGX lobe, with multiple scattering. Fdez-Aguera 2019, "A
// Multiple-Scattering Microfacet Model for Real-Time Image-based Lighting".
Vec3 compute_specular_albedo(Vec3 f0, Float f90, Vec3 split_sum) {
  Vec3 single_scattering = f0 * split_sum.x + Vec3(f90 * split_sum.y);
  Vec3 average_fresnel = mix(f0, Vec3(f90), 1.0F / 21.0F);
  return single_scattering / (Vec3(1.0F) - average_fresnel * (1.0F - split_sum.x - split_sum.y));
}

// The peak of a rough lobe lies between the mirror direction and the normal.
Vec3 evaluate_reflected_radiance(Vec3 normal, Vec3 view, Float roughness) {
  Vec3 reflected = normal * (2.0F * dot(normal, view)) - view;
  return evaluate_prefiltered_radiance(mix(reflected, normal, square(roughness * roughness)), roughness);
}

// One isotropic lookup, about a normal that is bent along the direction of anisotropy.
Vec3 compute_bent_normal(PbrMaterial m, Vec3 view) {
  Vec3 bitangent = m.anisotropy_frame.bitangent;
  Float isotropy = square(square(1.0F - m.anisotropy * (1.0F - m.roughness)));
  return safe_normalize(mix(view - bitangent * dot(bitangent, view), m.normal, isotropy));
}

// The split-sum approximation. Karis 2013, "Real Shading in Unreal Engine 4".
LobeRadiance evaluate_indirect_lobes(SurfacePoint point, PbrMaterial m) {
  LobeRadiance lobes;
  Vec3 split_sum = sample_brdf_lut(m.n_dot_v, m.roughness);
  lobes.metal_fresnel = compute_specular_albedo(m.base_color, 1.0F, split_sum);
  lobes.dielectric_fresnel = compute_specular_albedo(m.dielectric_f0, m.dielectric_f90, split_sum);
  Vec3 back = has_diffuse_transmission ? evaluate_irradiance(-m.normal) : Vec3(0.0F);
  lobes.diffuse = evaluate_diffuse_layer(m, evaluate_irradiance(m.normal), back);
  Vec3 specular_normal = has_anisotropy ? compute_bent_normal(m, point.view) : m.normal;
  lobes.specular = evaluate_reflected_radiance(specular_normal, point.view, m.roughness);
  if (has_sheen) {
    lobes.sheen_albedo = sample_brdf_lut(m.n_dot_v, m.sheen_roughness).z;
    lobes.sheen = evaluate_reflected_radiance(m.normal, point.view, m.sheen_roughness) * lobes.sheen_albedo;
  }
  if (has_clearcoat) {
    lobes.clearcoat = evaluate_reflected_radiance(m.clearcoat_normal, point.view, m.clearcoat_roughness);
  }
  return lobes;
}

// Returns premultiplied radiance, and coverage.
Vec4 shade_pbr(SurfacePoint point, Vec3 base_color) {
  PbrMaterial m = read_pbr_material(point, base_color);
  LobeRadiance lobes = evaluate_indirect_lobes(point, m);
  Vec3 radiance = combine_lobes(m, lobes);
  if (has_map(occlusion_map)) {
    radiance = radiance * mix(1.0F, sample_map(occlusion_map).x, material.occlusion_strength);
  }
  for (int index = 0; index < light_count; ++index) {
    LightSample light = sample_light(index, point.position);
    Float falloff = max(square(light.inverse_distance) * light.attenuation, 0.0F);
    if (!has_transmission && !has_diffuse_transmission && !has_clearcoat) {
      falloff = falloff * step(0.0F, dot(m.normal, light.direction));
    }
    if (!any_positive(falloff)) continue;
    falloff = falloff * compute_light_visibility(index, light, point.position, point.normal);
    if (!any_positive(falloff)) continue;
    // The limits keep the product 0 at a sample that the tests above could have skipped.
    Vec3 response = min(max(evaluate_punctual_light(point, m, light.direction), Vec3(0.0F)), Vec3(1e20F));
    radiance = radiance + response * Vec3(lights[index].intensity) * falloff;
  }
  Vec3 emission = compute_emission();
  if (has_clearcoat) emission = emission * (1.0F - m.clearcoat_weight);
  radiance = radiance + emission;
  if (!has_transmission) return Vec4(radiance, 1.0F);

  // Layering is linear, so the layers' throughput is their response to the transmitted lobe alone.
  lobes.diffuse = compute_transmission_tint(point, m);
  lobes.specular = Vec3(0.0F);
  lobes.sheen = Vec3(0.0F);
  lobes.clearcoat = Vec3(0.0F);
  return composite_transmission(radiance, combine_lobes(m, lobes), sample_transmitted_radiance(point, m));
}
