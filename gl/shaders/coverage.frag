// Call it last, as derivatives are undefined after a discard.
void discard_uncovered_fragment(float alpha) {
  if (depth_peeling) {
    float max_depth = texelFetch(peeled_depth, ivec2(gl_FragCoord.xy), 0).r + peeled_depth_bias;
    if (alpha <= 0 || gl_FragCoord.z >= max_depth) discard;
  } else if (alpha_mode_mask) {
    if (alpha < compute_alpha_cutoff(vec2(ivec2(gl_FragCoord.xy) & 1))) discard;
  }
}
