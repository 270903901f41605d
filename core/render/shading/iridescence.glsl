// Thin-film interference for KHR_materials_iridescence. Belcour and Barla 2017, "A Practical
// Extension to Microfacet Theory for the Modeling of Varying Iridescence".

// The Fourier transform of one Gaussian of the fit to the CIE color matching functions.
Float evaluate_sensitivity_lobe(Float phase, Float shift, float amplitude, float center, float variance) {
  return amplitude * sqrt(2.0F * shader_pi * variance) * cos(center * phase + shift) *
         exp(-variance * phase * phase);
}

// `path_difference` is in nanometers. Returns linear sRGB.
Vec3 evaluate_spectral_sensitivity(Float path_difference, Vec3 shift) {
  Float phase = 2e-9F * shader_pi * path_difference;
  Vec3 xyz = Vec3(evaluate_sensitivity_lobe(phase, shift.x, 5.4856e-13F, 1.6810e6F, 4.3278e9F) +
                      evaluate_sensitivity_lobe(phase, shift.x, 9.7470e-14F, 2.2399e6F, 4.5282e9F),
                  evaluate_sensitivity_lobe(phase, shift.y, 4.4201e-13F, 1.7953e6F, 9.3046e9F),
                  evaluate_sensitivity_lobe(phase, shift.z, 5.2481e-13F, 2.2084e6F, 6.6121e9F));
  return multiply_rows(Vec3(3.2404542F, -1.5371385F, -0.4985314F), Vec3(-0.9692660F, 1.8760108F, 0.0415560F),
                       Vec3(0.0556434F, -0.2040259F, 1.0572252F), xyz * (1.0F / 1.0685e-7F));
}

// The reflectance of a film, `thickness` nanometers thick, between air and a base of `base_f0`.
Vec3 evaluate_iridescent_fresnel(Float cos_theta, Float thickness, Vec3 base_f0) {
  // A film without thickness must have no effect.
  Float film_ior = mix(1.0F, material.iridescence_ior, saturate(thickness * (1.0F / 0.03F)));
  Float cos_refracted = sqrt(saturate(1.0F - (1.0F - cos_theta * cos_theta) / square(film_ior)));
  Float top_reflectance = mix(square((film_ior - 1.0F) / (film_ior + 1.0F)), 1.0F, compute_schlick_weight(cos_theta));
  Float top_transmittance = 1.0F - top_reflectance;

  Vec3 base_amplitude = sqrt(min(base_f0, Vec3(0.9999F)));
  Vec3 base_ior = (Vec3(1.0F) + base_amplitude) / (Vec3(1.0F) - base_amplitude);
  Vec3 bottom_amplitude = (base_ior - Vec3(film_ior)) / (base_ior + Vec3(film_ior));
  Vec3 bottom_reflectance =
      mix(bottom_amplitude * bottom_amplitude, Vec3(1.0F), compute_schlick_weight(cos_refracted));
  // A reflection at a less dense medium shifts the phase by pi.
  Vec3 shift = (Vec3(1.0F + step(1.0F, film_ior)) - step(Vec3(film_ior), base_ior)) * shader_pi;
  Float path_difference = 2.0F * film_ior * thickness * cos_refracted;

  Vec3 round_trip = min(max(bottom_reflectance * top_reflectance, Vec3(1e-5F)), Vec3(0.9999F));
  Vec3 inner_sum = bottom_reflectance * square(top_transmittance) / (Vec3(1.0F) - round_trip);
  Vec3 first_order = (inner_sum - Vec3(top_transmittance)) * sqrt(round_trip) * 2.0F;
  return max(Vec3(top_reflectance) + inner_sum +
                 first_order * evaluate_spectral_sensitivity(path_difference, shift) +
                 first_order * sqrt(round_trip) * evaluate_spectral_sensitivity(2.0F * path_difference, shift * 2.0F),
             Vec3(0.0F));
}
