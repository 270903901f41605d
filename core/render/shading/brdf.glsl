// Microfacet terms. `alpha` is the squared perceptual roughness. Each distribution is multiplied by
// pi, as light intensities are divided by it.

// Walter et al. 2007, "Microfacet Models for Refraction through Rough Surfaces". The sine comes from
// a cross product, which keeps its precision within narrow highlights.
Float evaluate_ggx_distribution(Vec3 normal, Vec3 half_vector, Float alpha) {
  Vec3 n_cross_h = cross(normal, half_vector);
  return square(alpha / (dot(n_cross_h, n_cross_h) + square(alpha * dot(normal, half_vector)) + 1e-12F));
}

// Height-correlated. Heitz 2014, "Understanding the Masking-Shadowing Function".
Float evaluate_smith_visibility(Float n_dot_v, Float n_dot_l, Float alpha) {
  Float alpha_squared = alpha * alpha;
  Float view_term = n_dot_l * sqrt(mix(n_dot_v * n_dot_v, 1.0F, alpha_squared));
  Float light_term = n_dot_v * sqrt(mix(n_dot_l * n_dot_l, 1.0F, alpha_squared));
  return 0.5F / max(view_term + light_term, 1e-7F);
}

// Distribution times visibility.
Float evaluate_ggx(Vec3 normal, Vec3 view, Vec3 light, Float alpha) {
  return evaluate_ggx_distribution(normal, safe_normalize(view + light), alpha) *
         evaluate_smith_visibility(abs(dot(normal, view)), abs(dot(normal, light)), alpha);
}

// KHR_materials_anisotropy. `view` and `light` are in the basis of the direction of greatest
// roughness, its perpendicular and the normal.
Float evaluate_anisotropic_ggx(Vec3 view, Vec3 light, Float alpha_x, Float alpha_y) {
  Vec3 stretch = Vec3(alpha_x, alpha_y, 1.0F);
  Vec3 half_vector = safe_normalize(view + light) / stretch;
  Float distribution = 1.0F / (alpha_x * alpha_y * square(dot(half_vector, half_vector)) + 1e-12F);
  Float masking = abs(light.z) * length(view * stretch) + abs(view.z) * length(light * stretch);
  return distribution * 0.5F / max(masking, 1e-7F);
}

// Schlick 1994: the Fresnel reflectance is mix(f0, f90, weight).
Float compute_schlick_weight(Float cos_theta) {
  Float x = saturate(1.0F - cos_theta);
  return square(x * x) * x;
}

// The fitted shadowing of Estevez and Kulla 2017, "Production Friendly Microfacet Sheen BRDF".
Float evaluate_sheen_fit(Float cos_theta, Float alpha) {
  Float t = square(1.0F - alpha);
  Float power = pow(max(cos_theta, 1e-6F), mix(0.19823F, 0.16801F, t));
  return mix(21.5473F, 25.3245F, t) / (1.0F + mix(3.82987F, 3.32435F, t) * power) +
         mix(-1.97760F, -1.27393F, t) * cos_theta + mix(-4.32054F, -4.85967F, t);
}

Float evaluate_sheen_lambda(Float cos_theta, Float alpha) {
  Float mirrored = evaluate_sheen_fit(min(cos_theta, 1.0F - cos_theta), alpha);
  return exp(mix(mirrored, 2.0F * evaluate_sheen_fit(0.5F, alpha) - mirrored, step(0.5F, cos_theta)));
}

// Their "Charlie" distribution times its visibility.
Float evaluate_sheen(Float n_dot_v, Float n_dot_l, Float n_dot_h, Float alpha) {
  Float distribution =
      (1.0F + 0.5F / alpha) * pow(max(1.0F - n_dot_h * n_dot_h, 1e-7F), 0.5F / alpha);
  Float shadowing = 1.0F + evaluate_sheen_lambda(n_dot_v, alpha) + evaluate_sheen_lambda(n_dot_l, alpha);
  return distribution / max(4.0F * n_dot_v * n_dot_l * shadowing, 1.0F);
}
