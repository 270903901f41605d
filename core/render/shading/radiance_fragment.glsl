// The entry point of metallic-roughness materials and of the visible environment. It returns
// scene-referred radiance with premultiplied alpha.
Vec4 shade_radiance(Vec4 base_color) {
  Vec4 radiance = Vec4(Vec3(base_color) + compute_emission(), 1.0F);
  if (environment_background) {
    radiance = Vec4(evaluate_background(get_position() * frame.eye_position.w - Vec3(frame.eye_position)), 1.0F);
  } else if (has_lighting) {
    radiance = shade_pbr(compute_surface_point(), Vec3(base_color));
  }
  // The target holds half floats.
  radiance = Vec4(min(max(Vec3(radiance), Vec3(0.0F)), Vec3(65000.0F)), radiance.w);
  return alpha_mode_blend ? radiance * saturate(base_color.w) : radiance;
}
