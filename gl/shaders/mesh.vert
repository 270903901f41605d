layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec4 vertex_color;
layout(location = 4) in ivec2 influence_range;
layout(location = 5) in mat3x4 object_to_world_rows;
layout(location = 8) in vec4 instance_color;
layout(location = 9) in int instance_object_index;
layout(location = 10) in vec2 vertex_texcoords[texcoord_array_size];

layout(std140) uniform ViewportBlock {
  mat4 viewport_world_to_clip;
};

// The linker removes those that a variant does not read.
out vec3 world_position;
out vec3 world_normal;
out vec4 world_tangent;
out vec4 interpolated_color;
out vec2 texcoords[texcoord_array_size];
flat out vec3 object_scale;
flat out int object_index;
// Depth peeling compares the depths that different programs compute.
invariant gl_Position;

uniform samplerBuffer influences;      // joint index, weight
uniform samplerBuffer joint_matrices;  // three rows for positions, then three for normals

mat3x4 fetch_joint_matrix(int first) {
  return mat3x4(texelFetch(joint_matrices, first), texelFetch(joint_matrices, first + 1),
                texelFetch(joint_matrices, first + 2));
}

void apply_skinning(inout vec3 point, inout vec3 direction, inout vec4 local_tangent) {
  vec3 point_sum = vec3(0);
  vec3 direction_sum = vec3(0);
  mat3 rows_sum = mat3(0);
  for (int i = influence_range.x; i < influence_range.y; ++i) {
    vec2 influence = texelFetch(influences, i).xy;
    int first = 6 * int(influence.x);
    mat3x4 rows = fetch_joint_matrix(first);
    point_sum += influence.y * (vec4(point, 1) * rows);
    rows_sum += influence.y * mat3(rows);
    vec3 skinned_normal = vec4(direction, 0) * fetch_joint_matrix(first + 3);
    direction_sum += skinned_normal * (influence.y / max(length(skinned_normal), 1e-30));
  }
  point = point_sum;
  direction = direction_sum / max(length(direction_sum), 1e-30);
  local_tangent = vec4(local_tangent.xyz * rows_sum,
                       determinant(rows_sum) < 0 ? -local_tangent.w : local_tangent.w);
}

void main() {
  vec3 point = position;
  vec3 direction = normal;
  vec4 local_tangent = tangent;
  if (has_skinning) apply_skinning(point, direction, local_tangent);
  vec4 world = vec4(vec4(point, 1) * object_to_world_rows, 1);
  gl_Position = viewport_world_to_clip * world;
  world_position = world.xyz;

  mat3 rows = mat3(object_to_world_rows);
  object_scale = sqrt(rows[0] * rows[0] + rows[1] * rows[1] + rows[2] * rows[2]);
  vec3 max_components = max(abs(rows[0]), max(abs(rows[1]), abs(rows[2])));
  rows /= max(max(max_components.x, max_components.y), max(max_components.z, 1e-30));
  // The cofactor matrix keeps normals perpendicular under any scale.
  mat3 cofactors = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
  float handedness = dot(rows[0], cofactors[0]) < 0 ? -1 : 1;
  world_normal = (direction * handedness) * cofactors;
  world_tangent = vec4(local_tangent.xyz * rows, local_tangent.w * handedness);

  interpolated_color = vertex_color * instance_color;
  for (int i = 0; i < texcoord_array_size; ++i) texcoords[i] = vertex_texcoords[i];
  object_index = instance_object_index;
}
