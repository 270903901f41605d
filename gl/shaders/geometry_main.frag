flat in int object_index;

layout(location = 0) out vec4 normal_and_depth;
layout(location = 1) out int output_object_index;

void main() {
  normal_and_depth = compute_normal_and_depth();
  output_object_index = object_index;
  discard_uncovered_fragment(compute_base_color().a);
}
