// The files of this directory compile both as GLSL 3.30 and, inside a C++ struct, as SIMD code.
// Float and Vec2 to Vec4 vary per sample; float and vec2 to vec4 are uniform. An `if` may test only
// uniform values, or any_positive(). There are no `out` parameters, and no swizzles beyond single
// components. backend_inputs.md lists what a backend must define.

const float shader_pi = 3.14159265F;

Float square(Float x) {
  return x * x;
}

Float saturate(Float x) {
  return clamp(x, 0.0F, 1.0F);
}

Vec3 saturate(Vec3 v) {
  return min(max(v, Vec3(0.0F)), Vec3(1.0F));
}

Float max3(Vec3 v) {
  return max(v.x, max(v.y, v.z));
}

Float min3(Vec3 v) {
  return min(v.x, min(v.y, v.z));
}

// +1 for zero, unlike sign().
Float nonzero_sign(Float x) {
  return 2.0F * step(0.0F, x) - 1.0F;
}

// The zero vector stays zero.
Vec3 safe_normalize(Vec3 v) {
  return v * inversesqrt(max(dot(v, v), 1e-36F));
}

Vec3 multiply_rows(Vec3 row0, Vec3 row1, Vec3 row2, Vec3 v) {
  return Vec3(dot(row0, v), dot(row1, v), dot(row2, v));
}
