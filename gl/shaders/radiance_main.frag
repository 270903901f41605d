layout(location = 0) out vec4 outputs[2];  // see TargetSet

void main() {
  vec4 base_color = compute_base_color();
  vec4 radiance = shade_radiance(base_color);
  outputs[0] = radiance;
  if (has_display_target) outputs[1] = vec4(0, 0, 0, radiance.a);
  discard_uncovered_fragment(base_color.a);
}
