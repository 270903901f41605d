#include "core/raster/clipping.hpp"

#include <cmath>
#include <optional>

namespace animate::raster {
namespace {

using glm::dvec2, glm::dvec4;

struct ClipVertex {
  dvec4 position;
  dvec2 weights;
  // Set for an original vertex that needs no clipping, which must be where unclipped neighbors
  // have it.
  const vec4* window = nullptr;
};

using ClipPolygon = std::inplace_vector<ClipVertex, WindowPolygon::capacity()>;

vec2 snap_to_subpixels(vec2 position) {
  return floor(position * subpixel_count + 0.5F) / subpixel_count;
}

// Sutherland-Hodgman, keeping dot(plane, position) >= 0. A line is an open polygon.
ClipPolygon clip_to_plane(const ClipPolygon& polygon, const dvec4& plane, bool is_closed) {
  const auto compute_distance = [&](const ClipVertex& vertex) {
    const double distance = dot(plane, vertex.position);
    return vertex.window != nullptr ? std::max(distance, 0.0) : distance;
  };
  ClipPolygon clipped;
  for (size_t index = 0; index < polygon.size(); ++index) {
    const ClipVertex* inside = &polygon[index];
    const ClipVertex* outside =
        &polygon[index + 1 < polygon.size() ? index + 1 : (is_closed ? 0 : index)];
    const bool is_start_inside = compute_distance(*inside) >= 0;
    if (is_start_inside) clipped.try_push_back(*inside);
    if (is_start_inside == (compute_distance(*outside) >= 0)) continue;
    // Two triangles that share the edge traverse it in opposite directions, and must agree.
    if (!is_start_inside) std::swap(inside, outside);
    const double t =
        compute_distance(*inside) / (compute_distance(*inside) - compute_distance(*outside));
    clipped.try_push_back(
        {mix(inside->position, outside->position, t), mix(inside->weights, outside->weights, t)});
  }
  return clipped;
}

WindowPolygon clip_to_guard_band(const ProjectedMesh& mesh, std::span<const int> indices,
                                 ivec2 viewport_size) {
  ClipPolygon polygon;
  for (const int index : indices) {
    const vec4& window = mesh.window_vertices[index];
    const dvec4 position = glm::dmat4(mesh.object_to_clip) * dvec4(mesh.positions[index], 1);
    if (!std::isfinite(dot(position, position))) return {};
    polygon.push_back({position, dvec2(polygon.size() == 1, polygon.size() == 2),
                       window.w > 0 ? &window : nullptr});
  }
  const dvec2 limit = double{guard_band_size} / dvec2(viewport_size);
  for (const dvec4& plane :
       {dvec4(0, 0, 1, 1), dvec4(0, 0, -1, 1), dvec4(1, 0, 0, limit.x), dvec4(-1, 0, 0, limit.x),
        dvec4(0, 1, 0, limit.y), dvec4(0, -1, 0, limit.y)}) {
    polygon = clip_to_plane(polygon, plane, /*is_closed=*/indices.size() == 3);
  }
  WindowPolygon result;
  for (const auto& [position, weights, window] : polygon) {
    if (window != nullptr) {
      result.push_back({*window, weights});
      continue;
    }
    if (position.w <= 1e-30 || position.w >= 1e30) return {};
    // The clamp bounds the rounding error of a huge element.
    const dvec3 ndc = clamp(dvec3(position) / position.w, -dvec3(limit, 1), dvec3(limit, 1));
    const vec2 snapped = snap_to_subpixels((dvec2(ndc) + 1.0) * dvec2(viewport_size) / 2.0);
    result.push_back({vec4(snapped, 0.5 * ndc.z + 0.5, 1 / position.w), weights});
  }
  return result;
}

PolygonVertex offset_vertex(PolygonVertex vertex, vec2 offset) {
  vertex.window += vec4(offset, 0, 0);
  return vertex;
}

// OpenGL discards a point whose center is outside the viewport.
WindowPolygon expand_point(const vec4& window, const ViewportState& viewport) {
  const vec2 center = window;
  if (window.w <= 0 || clamp(center, vec2(0), vec2(viewport.size)) != center) return {};
  if (viewport.supersampling_factor == 1) {
    // One triangle around the one covered sample takes half the time.
    const vec4 corner(ceil(center) - 0.75F, window.z, window.w);
    return {{corner}, offset_vertex({corner}, {1, 0}), offset_vertex({corner}, {0, 1})};
  }
  const float radius = static_cast<float>(viewport.supersampling_factor) / 2;
  WindowPolygon square;
  for (const vec2 corner : {vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, 1)}) {
    square.push_back(offset_vertex({window, vec2(0)}, corner * radius));
  }
  return square;
}

// A parallelogram that covers `width` samples in each column, or in each row of a steep line.
WindowPolygon expand_line(std::array<PolygonVertex, 2> ends, float width) {
  const vec3 delta = ends[1].window - ends[0].window;
  const int major_axis = std::abs(delta.x) >= std::abs(delta.y) ? 0 : 1;
  if (delta[major_axis] == 0) return {};
  const float direction = std::copysign(1.F, delta[major_axis]);
  vec2 half_width(0);
  half_width[1 - major_axis] = width / 2;
  for (PolygonVertex& end : ends) {
    // The diamond-exit rule: an endpoint inside a sample's diamond has not yet passed that sample.
    const vec2 position = end.window;
    const vec2 offset = position - floor(position) - 0.5F;
    const bool is_past_center = offset[major_axis] * direction >= 0;
    if (!is_past_center || std::abs(offset.x) + std::abs(offset.y) >= 0.5F) continue;
    const float distance = offset[major_axis] + direction / subpixel_count;
    const vec3 moved = vec3(end.window) - delta * (distance / delta[major_axis]);
    end.window = vec4(snap_to_subpixels(moved), glm::clamp(moved.z, 0.F, 1.F), end.window.w);
  }
  return {offset_vertex(ends[0], -half_width), offset_vertex(ends[1], -half_width),
          offset_vertex(ends[1], half_width), offset_vertex(ends[0], half_width)};
}

}  // namespace

WindowPolygon clip_element(const ProjectedMesh& mesh, std::span<const int> indices,
                           const ViewportState& viewport) {
  const vec4& first = mesh.window_vertices[indices[0]];
  if (indices.size() == 1) return expand_point(first, viewport);
  if (indices.size() == 3) return clip_to_guard_band(mesh, indices, viewport.size);
  const auto width = static_cast<float>(viewport.supersampling_factor);
  const vec4& second = mesh.window_vertices[indices[1]];
  if (first.w > 0 && second.w > 0) return expand_line({{{first, {0, 0}}, {second, {1, 0}}}}, width);
  const WindowPolygon ends = clip_to_guard_band(mesh, indices, viewport.size);
  return ends.size() == 2 ? expand_line({ends[0], ends[1]}, width) : WindowPolygon();
}

}  // namespace animate::raster
