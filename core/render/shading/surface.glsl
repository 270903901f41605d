// The material inputs that both shading models share.

struct SurfacePoint {
  Vec3 position;
  Vec3 view;    // towards the camera
  Vec3 normal;  // before normal mapping, and reversed on the back of a two-sided face
  Float side;   // -1 if it is reversed, else 1
};

struct TangentFrame {
  Vec3 tangent;
  Vec3 bitangent;
};

Vec4 compute_base_color() {
  Vec4 color = Vec4(material.base_color);
  if (has_vertex_color) color = color * get_vertex_color();
  if (has_map(base_color_map)) color = color * sample_map(base_color_map);
  return color;
}

Vec3 compute_emission() {
  if (has_map(emission_map)) return Vec3(material.emission) * Vec3(sample_map(emission_map));
  return Vec3(material.emission);
}

SurfacePoint compute_surface_point() {
  SurfacePoint point;
  point.position = get_position();
  point.view = safe_normalize(Vec3(frame.eye_position) - point.position * frame.eye_position.w);
  point.normal = safe_normalize(has_vertex_normals ? get_vertex_normal() : get_face_normal());
  point.side = 1.0F;
  if (two_sided_lighting && shading_model_pbr) {
    point.side = get_facing_sign();
  } else if (two_sided_lighting) {
    // The other formats do not tie normals to the winding, and real files disagree with it.
    point.side = nonzero_sign(dot(point.normal, get_face_normal()));
  }
  point.normal = point.normal * point.side;
  return point;
}

// From the TANGENT attribute, or else from the screen-space derivatives of a map's coordinates.
TangentFrame compute_tangent_frame(SurfacePoint point, Vec2 uv_dx, Vec2 uv_dy) {
  TangentFrame basis;
  Vec3 normal = point.normal;
  if (has_tangents) {
    Vec4 vertex_tangent = get_vertex_tangent();
    Vec3 tangent = Vec3(vertex_tangent) * point.side;
    basis.tangent = safe_normalize(tangent - normal * dot(normal, tangent));
    basis.bitangent = cross(normal, basis.tangent) * (nonzero_sign(vertex_tangent.w) * point.side);
    return basis;
  }
  Float handedness = nonzero_sign(uv_dx.x * uv_dy.y - uv_dx.y * uv_dy.x) * point.side;
  Vec3 along_u = safe_normalize(get_position_dx() * uv_dy.y - get_position_dy() * uv_dx.y) * handedness;
  Vec3 along_v = safe_normalize(get_position_dy() * uv_dx.x - get_position_dx() * uv_dy.x) * handedness;
  basis.tangent = safe_normalize(along_u - normal * dot(normal, along_u));
  // A normal map's green axis points against v.
  basis.bitangent = safe_normalize(normal * dot(normal, along_v) - along_v);
  return basis;
}

Vec3 apply_normal_map(SurfacePoint point, Vec4 texel, float scale, Vec2 uv_dx, Vec2 uv_dy) {
  TangentFrame basis = compute_tangent_frame(point, uv_dx, uv_dy);
  Vec3 v = Vec3(texel) * 2.0F - Vec3(1.0F);
  return safe_normalize((basis.tangent * v.x + basis.bitangent * v.y) * scale + point.normal * v.z);
}

Vec3 compute_shading_normal(SurfacePoint point) {
  if (!has_map(normal_map)) return point.normal;
  if (shading_model_pbr) {
    return apply_normal_map(point, sample_map(normal_map), material.normal_scale,
                            get_uv_dx(normal_map), get_uv_dy(normal_map));
  }
  // The scene format's normal maps are in world space.
  return safe_normalize(Vec3(sample_map(normal_map)) * 2.0F - Vec3(1.0F)) * point.side;
}

// The value of the geometry buffers.
Vec4 compute_normal_and_depth() {
  Vec3 normal = has_lighting ? compute_shading_normal(compute_surface_point()) : Vec3(0.0F);
  return Vec4(normal, dot(Vec4(frame.view_depth_plane), Vec4(get_position(), 1.0F)));
}

// A masked fragment with a lower alpha is discarded. `parity` is its position modulo 2.
Float compute_alpha_cutoff(Vec2 parity) {
  if (!dithered_alpha) return material.alpha_cutoff;
  // A 2 x 2 Bayer matrix, which the shadow filter averages exactly.
  return 0.5F * abs(parity.x - parity.y) + 0.25F * parity.y + 0.125F;
}
