// The inputs of glTF's material and its extensions at one sample.

struct PbrMaterial {
  Vec3 base_color;
  Vec3 normal;
  Float n_dot_v;
  Float metallic;
  Float roughness;  // perceptual
  Vec3 dielectric_f0;
  Float dielectric_f90;

  Float clearcoat_weight;  // including its Fresnel term
  Float clearcoat_roughness;
  Vec3 clearcoat_normal;

  Vec3 sheen_color;
  Float sheen_roughness;

  Float transmission;
  Float diffuse_transmission;
  Vec3 diffuse_transmission_color;
  Float thickness;  // in the mesh's units

  Float iridescence;
  Vec3 iridescent_metal_fresnel;
  Vec3 iridescent_dielectric_fresnel;

  Float anisotropy;
  TangentFrame anisotropy_frame;
};

PbrMaterial read_base_layer(SurfacePoint point, Vec3 base_color) {
  PbrMaterial m;
  m.base_color = base_color;
  m.normal = compute_shading_normal(point);
  m.n_dot_v = clamp(abs(dot(m.normal, point.view)), 1e-4F, 1.0F);
  m.metallic = material.metallic;
  m.roughness = material.roughness;
  if (has_map(metallic_roughness_map)) {
    Vec4 texel = sample_map(metallic_roughness_map);
    m.metallic = m.metallic * texel.z;
    m.roughness = m.roughness * texel.y;
  }
  Vec4 specular = has_map(specular_map) ? sample_map(specular_map) : Vec4(1.0F);
  Vec3 specular_color = Vec3(material.specular_color) * Vec3(specular);
  m.dielectric_f90 = material.specular_weight;
  if (has_map(specular_weight_map)) m.dielectric_f90 = m.dielectric_f90 * sample_map(specular_weight_map).w;
  m.dielectric_f0 = min(specular_color * material.dielectric_f0, Vec3(1.0F)) * m.dielectric_f90;
  if (specular_glossiness) {
    m.metallic = 0.0F;
    m.roughness = 1.0F - material.glossiness * specular.w;
    m.dielectric_f0 = saturate(specular_color);
  }
  m.metallic = saturate(m.metallic);
  m.roughness = saturate(m.roughness);
  return m;
}

PbrMaterial read_clearcoat(PbrMaterial m, SurfacePoint point) {
  m.clearcoat_normal = point.normal;
  if (has_map(clearcoat_normal_map)) {
    m.clearcoat_normal =
        apply_normal_map(point, sample_map(clearcoat_normal_map), material.clearcoat_normal_scale,
                         get_uv_dx(clearcoat_normal_map), get_uv_dy(clearcoat_normal_map));
  }
  m.clearcoat_weight =
      material.clearcoat * mix(0.04F, 1.0F, compute_schlick_weight(abs(dot(m.clearcoat_normal, point.view))));
  if (has_map(clearcoat_map)) m.clearcoat_weight = m.clearcoat_weight * sample_map(clearcoat_map).x;
  m.clearcoat_roughness = saturate(material.clearcoat_roughness);
  if (has_map(clearcoat_roughness_map)) {
    m.clearcoat_roughness = m.clearcoat_roughness * sample_map(clearcoat_roughness_map).y;
  }
  return m;
}

PbrMaterial read_sheen(PbrMaterial m) {
  m.sheen_color = Vec3(material.sheen_color);
  if (has_map(sheen_color_map)) m.sheen_color = m.sheen_color * Vec3(sample_map(sheen_color_map));
  m.sheen_roughness = material.sheen_roughness;
  if (has_map(sheen_roughness_map)) m.sheen_roughness = m.sheen_roughness * sample_map(sheen_roughness_map).w;
  // The distribution degenerates at 0.
  m.sheen_roughness = clamp(m.sheen_roughness, 0.07F, 1.0F);
  return m;
}

PbrMaterial read_transmission(PbrMaterial m) {
  m.transmission = material.transmission;
  if (has_map(transmission_map)) m.transmission = m.transmission * sample_map(transmission_map).x;
  m.thickness = material.thickness;
  if (has_map(thickness_map)) m.thickness = m.thickness * sample_map(thickness_map).y;
  m.diffuse_transmission = material.diffuse_transmission;
  if (has_map(diffuse_transmission_map)) {
    m.diffuse_transmission = m.diffuse_transmission * sample_map(diffuse_transmission_map).w;
  }
  m.diffuse_transmission_color = Vec3(material.diffuse_transmission_color);
  if (has_map(diffuse_transmission_color_map)) {
    m.diffuse_transmission_color =
        m.diffuse_transmission_color * Vec3(sample_map(diffuse_transmission_color_map));
  }
  return m;
}

PbrMaterial read_iridescence(PbrMaterial m) {
  Float thickness = material.iridescence_thickness_range.y;
  if (has_map(iridescence_thickness_map)) {
    thickness = mix(material.iridescence_thickness_range.x, thickness, sample_map(iridescence_thickness_map).y);
  }
  m.iridescence = material.iridescence * step(1e-6F, thickness);
  if (has_map(iridescence_map)) m.iridescence = m.iridescence * sample_map(iridescence_map).x;
  m.iridescent_metal_fresnel = evaluate_iridescent_fresnel(m.n_dot_v, thickness, m.base_color);
  m.iridescent_dielectric_fresnel = evaluate_iridescent_fresnel(m.n_dot_v, thickness, m.dielectric_f0);
  return m;
}

PbrMaterial read_anisotropy(PbrMaterial m, SurfacePoint point) {
  Vec3 texel = Vec3(1.0F, 0.5F, 1.0F);
  if (has_map(anisotropy_map)) texel = Vec3(sample_map(anisotropy_map));
  Float x = 2.0F * texel.x - 1.0F;
  Float y = 2.0F * texel.y - 1.0F;
  float cosine = material.anisotropy_direction.x;
  float sine = material.anisotropy_direction.y;
  TangentFrame basis = compute_tangent_frame(point, get_uv_dx(anisotropy_map), get_uv_dy(anisotropy_map));
  Vec3 direction = basis.tangent * (cosine * x - sine * y) + basis.bitangent * (sine * x + cosine * y);
  m.anisotropy_frame.bitangent = safe_normalize(cross(m.normal, direction));
  m.anisotropy_frame.tangent = cross(m.anisotropy_frame.bitangent, m.normal);
  m.anisotropy = saturate(material.anisotropy * texel.z);
  return m;
}

// The members of a layer whose feature is off are left undefined.
PbrMaterial read_pbr_material(SurfacePoint point, Vec3 base_color) {
  PbrMaterial m = read_base_layer(point, base_color);
  if (has_clearcoat) m = read_clearcoat(m, point);
  if (has_sheen) m = read_sheen(m);
  if (has_transmission || has_diffuse_transmission) m = read_transmission(m);
  if (has_iridescence) m = read_iridescence(m);
  if (has_anisotropy) m = read_anisotropy(m, point);
  return m;
}
