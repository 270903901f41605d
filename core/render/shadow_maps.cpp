#include "core/render/shadow_maps.hpp"

#include <bit>
#include <cmath>
#include <glm/gtc/matrix_transform.hpp>

namespace animate {
namespace {

// Weaker lights cast no shadow once this many layers are in use.
constexpr size_t max_layer_count = 96;
constexpr int max_texel_count = 1 << 25;
// A wider frustum has less resolution at its center than a cube's face.
constexpr float max_tan_half_angle = 2;
// The border, as a fraction of a map, that keeps the filter's taps inside it.
constexpr float border_fraction = 0.02F;
constexpr float min_near_fraction = 1e-3F;

using Points = std::vector<vec3>;

void append_corners(const Aabb& bounds, Points& points) {
  for (int corner = 0; corner < 8; ++corner) points.push_back(bounds.get_corner(corner));
}

// Sutherland-Hodgman, keeping dot(plane, (p, 1)) >= 0.
Points clip_polygon(const Points& polygon, vec4 plane) {
  Points clipped;
  for (size_t i = 0; i < polygon.size(); ++i) {
    const vec3 start = polygon[i];
    const vec3 end = polygon[(i + 1) % polygon.size()];
    const vec2 distances(dot(plane, vec4(start, 1)), dot(plane, vec4(end, 1)));
    if (distances[0] >= 0) clipped.push_back(start);
    if ((distances[0] < 0) != (distances[1] < 0)) {
      clipped.push_back(mix(start, end, distances[0] / (distances[0] - distances[1])));
    }
  }
  return clipped;
}

// Points whose convex hull contains the part of `bounds` within the view's four side planes.
Points intersect_with_view(const Aabb& bounds, const CameraView& view) {
  const mat4 rows = transpose(view.world_to_clip);
  Points points;
  for (int face = 0; face < 6; ++face) {
    const int first = face % 2 << face / 2;
    const int u = 1 << (face / 2 + 1) % 3;
    const int v = 1 << (face / 2 + 2) % 3;
    Points polygon{bounds.get_corner(first), bounds.get_corner(first | u),
                   bounds.get_corner(first | u | v), bounds.get_corner(first | v)};
    for (const vec4 side : {rows[0], -rows[0], rows[1], -rows[1]}) {
      polygon = clip_polygon(polygon, rows[3] + side);
    }
    points.append_range(polygon);
  }
  const vec3 eye = view.eye_position;
  if (view.eye_position.w != 0 && clamp(eye, bounds.min, bounds.max) == eye) points.push_back(eye);
  return points;
}

struct ShadowGeometry {
  Points casters;    // corners of their bounds
  Points receivers;  // the same, for what the camera sees
  Aabb caster_bounds;
};

// A floor beneath everything else would stretch the maps, and shadows nothing.
ShadowGeometry collect_casters(const DrawList& draw_list, ShadowMaps& maps) {
  std::vector<Aabb> bounds;
  Aabb scene_bounds;
  for (const DrawBatch& batch : draw_list.batches) {
    scene_bounds.expand(
        bounds.emplace_back(batch.casts_shadow ? compute_world_bounds(batch) : Aabb()));
  }
  const float epsilon = 1e-4F * length(scene_bounds.size());
  const std::optional<GroundPlane>& ground = draw_list.scene->ground_plane;
  const float floor_height =
      ground ? std::min(scene_bounds.min.y, ground->center.y + 0.002F * ground->radius)
             : scene_bounds.min.y;
  ShadowGeometry geometry;
  for (const auto [batch, box] : std::views::zip(draw_list.batches, bounds)) {
    if (box.empty() || box.max.y <= floor_height + epsilon) continue;
    maps.casters.push_back({&batch, box});
    append_corners(box, geometry.casters);
    geometry.caster_bounds.expand(box);
  }
  if (ground) {
    const vec3 extents(ground->radius, 0, ground->radius);
    scene_bounds.expand({ground->center - extents, ground->center + extents});
  }
  maps.min_receiver_height = scene_bounds.min.y;
  geometry.receivers =
      intersect_with_view({scene_bounds.min - epsilon, scene_bounds.max + epsilon}, draw_list.view);
  return geometry;
}

// x and y are divided by the distance if `is_perspective`; z is the distance along -z.
Aabb compute_light_space_bounds(const Points& points, const mat4& world_to_light,
                                bool is_perspective) {
  constexpr float unbounded = 1e6F;
  Aabb bounds;
  for (const vec3 point : points) {
    const vec3 local = transform_point(world_to_light, point) * vec3(1, 1, -1);
    if (is_perspective && local.z <= 0) {
      bounds.expand({{-unbounded, -unbounded, 0}, {unbounded, unbounded, 0}});
    } else {
      bounds.expand(vec3(vec2(local) / (is_perspective ? local.z : 1), local.z));
    }
  }
  return bounds;
}

// Returns nothing if one frustum cannot contain the casters. `texel_size` is for a map of one
// texel.
std::optional<ShadowUniforms> fit_single_map(const LightData& light,
                                             const ShadowGeometry& geometry) {
  const bool is_perspective = light.position_or_direction.w != 0;
  const vec3 position = light.position_or_direction;
  const vec3 center = geometry.caster_bounds.center();
  const vec3 spot_axis = light.spot_scale_offset;
  const float cos_cone = spot_axis == vec3(0) ? 0 : -light.spot_scale_offset.w / length(spot_axis);
  const float tan_cone =
      std::sqrt(std::max(0.F, 1 - cos_cone * cos_cone)) / std::max(cos_cone, 1e-6F);
  const bool is_narrow_spot = tan_cone < max_tan_half_angle;
  const vec3 backward =
      is_narrow_spot ? spot_axis : (is_perspective ? position - center : position);
  if (backward == vec3(0)) return std::nullopt;
  const mat4 world_to_light =
      inverse(make_basis_from_z(is_perspective ? position : center, backward));

  const Aabb casters = compute_light_space_bounds(geometry.casters, world_to_light, is_perspective);
  const Aabb receivers =
      compute_light_space_bounds(geometry.receivers, world_to_light, is_perspective);
  vec2 low = max(casters.min, receivers.min);
  vec2 high = min(casters.max, receivers.max);
  if (any(greaterThan(low, high))) {
    std::tie(low, high) = std::pair<vec2, vec2>(casters.min, casters.max);
  }
  if (is_narrow_spot) {
    low = clamp(low, -tan_cone, tan_cone);
    high = clamp(high, -tan_cone, tan_cone);
  }
  if (is_perspective && max_component(vec3(max(-low, high), 0)) > max_tan_half_angle) {
    return std::nullopt;
  }

  // Square texels keep the filter and the bias isotropic.
  const float diagonal = length(geometry.caster_bounds.size());
  const vec2 middle = (low + high) / 2.F;
  const float half_size =
      std::max({high.x - middle.x, high.y - middle.y, 1e-6F * (is_perspective ? 1 : diagonal)}) *
      (1 + border_fraction);
  low = middle - half_size;
  high = middle + half_size;
  const float far = casters.max.z + 0.05F * diagonal;
  float near = casters.min.z - 0.05F * diagonal;
  if (is_perspective) near = std::max(near, min_near_fraction * far);
  const mat4 projection = is_perspective ? glm::frustum(low.x * near, high.x * near, low.y * near,
                                                        high.y * near, near, far)
                                         : glm::ortho(low.x, high.x, low.y, high.y, near, far);
  return ShadowUniforms{.world_to_clip = projection * world_to_light, .texel_size = 2 * half_size};
}

// The faces are as compute_light_visibility() in lights.glsl expects.
ShadowUniforms fit_cube_map(vec3 position, const ShadowGeometry& geometry,
                            std::vector<mat4>& layers) {
  const Aabb& bounds = geometry.caster_bounds;
  const float far = 1.05F * max_component(max(position - bounds.min, bounds.max - position));
  const float near = min_near_fraction * far;
  const float extent = near * (1 + border_fraction);
  const mat4 face_to_clip =
      scale(glm::frustum(-extent, extent, -extent, extent, near, far), vec3(1, 1, -1));
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    mat4 permutation(0);
    permutation[(axis + 1) % 3].x = permutation[(axis + 2) % 3].y = permutation[3].w = 1;
    permutation[axis].z = face % 2 == 0 ? 1 : -1;
    layers.push_back(translate(face_to_clip * permutation, -position));
  }
  return {.world_to_clip = face_to_clip, .texel_size = 2 * (1 + border_fraction), .is_cube = 1};
}

std::vector<size_t> sort_casting_lights(std::span<const LightData> lights, vec3 center) {
  std::vector<size_t> indices;
  for (size_t index = 0; index < lights.size(); ++index) {
    if (lights[index].casts_shadow) indices.push_back(index);
  }
  std::ranges::stable_sort(indices, std::greater(), [&](size_t index) {
    const float irradiance = max_component(compute_irradiance(lights[index], center));
    return std::isnan(irradiance) ? 0 : irradiance;
  });
  return indices;
}

}  // namespace

ShadowMaps fit_shadow_maps(const DrawList& draw_list) {
  ShadowMaps maps;
  const ShadowGeometry geometry = collect_casters(draw_list, maps);
  if (!std::isnormal(length(geometry.caster_bounds.size()))) return {};
  std::vector<mat4>& layers = maps.fit.layer_world_to_clip;
  for (const size_t index :
       sort_casting_lights(draw_list.lights, geometry.caster_bounds.center())) {
    if (layers.size() + 6 > max_layer_count) break;
    const LightData& light = draw_list.lights[index];
    const auto first_layer = static_cast<float>(layers.size());
    const std::optional<ShadowUniforms> single = fit_single_map(light, geometry);
    if (single) layers.push_back(single->world_to_clip);
    maps.uniforms.push_back(single ? *single
                                   : fit_cube_map(light.position_or_direction, geometry, layers));
    maps.uniforms.back().first_layer = first_layer;
    maps.light_indices.push_back(index);
  }
  const ivec2 image_size = draw_list.scene->image_size;
  maps.fit.size = static_cast<int>(std::clamp(
      std::bit_ceil(static_cast<unsigned>(std::max(image_size.x, image_size.y))) * 2, 512U, 4096U));
  while (std::ssize(layers) * maps.fit.size * maps.fit.size > max_texel_count) maps.fit.size /= 2;
  for (ShadowUniforms& shadow : maps.uniforms) {
    shadow.texel_size /= static_cast<float>(maps.fit.size);
  }
  return maps;
}

}  // namespace animate
