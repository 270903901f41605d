// The entry points. Both return color with premultiplied alpha.

Vec4 apply_alpha_mode(Vec4 color, Float alpha) {
  return alpha_mode_blend ? color * saturate(alpha) : color;
}

// Display-referred.
Vec4 shade_display_color(Vec4 base_color) {
  Vec3 color = Vec3(base_color);
  if (shadow_catcher) {
    color = shade_shadow_catcher(get_position(), color);
  } else if (has_lighting) {
    color = shade_blinn_phong(compute_surface_point(), color);
  }
  color = compute_emission() + color;
  if (alpha_mode_blend) color = saturate(color);
  // Glass refracts radiance, so there a display color is converted to the radiance that shows as it.
  if (!has_display_target) color = invert_display_transform(color);
  return apply_alpha_mode(Vec4(color, 1.0F), base_color.w);
}
