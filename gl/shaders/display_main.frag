layout(location = 0) out vec4 outputs[2];  // see TargetSet

void main() {
  vec4 base_color = compute_base_color();
  vec4 color = shade_display_color(base_color);
  if (has_radiance_target && has_display_target) {
    // Blending scales the radiance behind by this alpha, without adding to its coverage.
    outputs[0] = vec4(0, 0, 0, alpha_mode_blend ? color.a : 0);
    outputs[1] = color;
  } else {
    outputs[0] = color;
  }
  discard_uncovered_fragment(base_color.a);
}
