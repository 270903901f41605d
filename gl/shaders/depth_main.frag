void main() {
  discard_uncovered_fragment(alpha_mode_mask ? compute_base_color().a : 1);
}
