// From scene-referred radiance to display-referred color, and back.

Float encode_srgb(Float linear) {
  return mix(12.92F * linear, 1.055F * pow(max(linear, 0.003F), 1.0F / 2.4F) - 0.055F,
             step(0.0031308F, linear));
}

Float decode_srgb(Float encoded) {
  return mix(encoded * (1.0F / 12.92F), pow((encoded + 0.055F) * (1.0F / 1.055F), 2.4F),
             step(0.04045F, encoded));
}

Vec3 encode_srgb(Vec3 linear) {
  return Vec3(encode_srgb(linear.x), encode_srgb(linear.y), encode_srgb(linear.z));
}

Vec3 decode_srgb(Vec3 encoded) {
  return Vec3(decode_srgb(encoded.x), decode_srgb(encoded.y), decode_srgb(encoded.z));
}

// Khronos PBR Neutral: removes the Fresnel offset of 0.04, and compresses peaks above 0.76.
Vec3 tone_map_neutral(Vec3 radiance) {
  Float toe = min(min3(radiance), 0.08F);
  Vec3 color = radiance - Vec3(toe - 6.25F * toe * toe);
  Float peak = max(max3(color), 0.76F);
  Float mapped_peak = 1.0F - 0.0576F / (peak - 0.52F);
  Float saturation = 1.0F / (0.15F * (peak - mapped_peak) + 1.0F);
  return mix(Vec3(mapped_peak), color * (mapped_peak / peak), saturation);
}

Vec3 invert_neutral(Vec3 color) {
  Float mapped_peak = max(max3(color), 0.76F);
  Float peak = 0.0576F / (1.0F - mapped_peak) + 0.52F;
  Float saturation = 1.0F / (0.15F * (peak - mapped_peak) + 1.0F);
  Vec3 radiance = mix(Vec3(mapped_peak), color, 1.0F / saturation) * (peak / mapped_peak);
  Float toe = clamp(min3(radiance), 0.0F, 0.04F);
  return radiance + Vec3(0.4F * sqrt(toe) - toe);
}

// Stephen Hill's fit of the ACES reference rendering and output transforms.
Vec3 tone_map_aces(Vec3 radiance) {
  Vec3 v = multiply_rows(Vec3(0.59719F, 0.35458F, 0.04823F), Vec3(0.07600F, 0.90834F, 0.01566F),
                         Vec3(0.02840F, 0.13383F, 0.83777F), radiance);
  Vec3 curve = (v * (v + Vec3(0.0245786F)) - Vec3(0.000090537F)) /
               (v * (v * 0.983729F + Vec3(0.4329510F)) + Vec3(0.238081F));
  return multiply_rows(Vec3(1.60475F, -0.53108F, -0.07367F), Vec3(-0.10208F, 1.10813F, -0.00605F),
                       Vec3(-0.00327F, -0.07276F, 1.07602F), curve);
}

Vec3 invert_aces(Vec3 color) {
  Vec3 curve = multiply_rows(Vec3(0.643038F, 0.311187F, 0.045775F), Vec3(0.059269F, 0.931436F, 0.009295F),
                             Vec3(0.005962F, 0.063929F, 0.930118F), color);
  Vec3 a = Vec3(1.0F) - curve * 0.983729F;
  Vec3 b = Vec3(0.0245786F) - curve * 0.4329510F;
  Vec3 c = Vec3(0.000090537F) + curve * 0.238081F;
  Vec3 v = (sqrt(b * b + a * c * 4.0F) - b) / (a * 2.0F);
  return multiply_rows(Vec3(1.764741F, -0.675778F, -0.088963F), Vec3(-0.147028F, 1.160252F, -0.013224F),
                       Vec3(-0.036337F, -0.162436F, 1.198773F), v);
}

// Returns linear color in [0, 1].
Vec3 apply_tone_mapping(Vec3 radiance) {
  Vec3 exposed = radiance * frame.exposure;
  if (frame.tone_mapping == 0.0F) return saturate(tone_map_neutral(exposed));
  if (frame.tone_mapping == 1.0F) return saturate(tone_map_aces(exposed));
  return saturate(exposed);
}

// The radiance that is displayed as the sRGB `color`. White, which the curves only approach, is
// limited so that it does not outshine lights.
Vec3 invert_display_transform(Vec3 color) {
  Vec3 linear = decode_srgb(saturate(color));
  Vec3 limited = linear * (0.9F / max(max3(linear), 0.9F));
  if (frame.tone_mapping == 0.0F) linear = invert_neutral(limited);
  if (frame.tone_mapping == 1.0F) linear = invert_aces(limited);
  return max(linear, Vec3(0.0F)) * (1.0F / frame.exposure);
}
