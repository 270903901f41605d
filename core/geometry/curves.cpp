#include "core/geometry/curves.hpp"

#include <cmath>

#include "core/base/error.hpp"
#include "core/base/exact_math.hpp"
#include "core/base/limits.hpp"

namespace animate {
namespace {

// De Casteljau's algorithm. The two points of the last level span the tangent.
CurvePoint evaluate_bezier(std::span<const dvec3> control_points, double t) {
  std::vector<dvec3> points(control_points.begin(), control_points.end());
  for (size_t count = points.size(); count > 2; --count) {
    for (size_t i = 0; i + 1 < count; ++i) points[i] = mix(points[i], points[i + 1], t);
  }
  return {.position = mix(points[0], points[1], t),
          .tangent = normalize_or_zero(points[1] - points[0])};
}

// Repeated control points make the derivative zero; a central difference replaces it there.
void repair_degenerate_tangents(Curve& curve) {
  for (size_t i = 0; i < curve.size(); ++i) {
    if (curve[i].tangent != dvec3(0)) continue;
    const size_t previous_index = i == 0 ? 0 : i - 1;
    const size_t next_index = std::min(i + 1, curve.size() - 1);
    curve[i].tangent =
        normalize_or_zero(curve[next_index].position - curve[previous_index].position);
    if (curve[i].tangent == dvec3(0)) {
      curve[i].tangent = i == 0 ? dvec3(1, 0, 0) : curve[previous_index].tangent;
    }
  }
}

void distribute_twist(Curve& curve) {
  const CurvePoint& end = curve.back();
  const dvec3 target_normal = curve.front().normal;
  const double twist_angle =
      exact::atan2(dot(target_normal, end.binormal), dot(target_normal, end.normal));
  for (size_t i = 0; i < curve.size(); ++i) {
    const double angle =
        twist_angle * static_cast<double>(i) / static_cast<double>(curve.size() - 1);
    CurvePoint& point = curve[i];
    point.normal = point.normal * exact::cos(angle) + point.binormal * exact::sin(angle);
    point.binormal = cross(point.tangent, point.normal);
  }
  curve.back() = curve.front();
}

Curve compute_parallel_transport_frames(Curve curve) {
  repair_degenerate_tangents(curve);
  dvec3 binormal(0, 0, 1);
  for (CurvePoint& point : curve) {
    if (length(cross(binormal, point.tangent)) < 1e-6) {
      binormal = std::abs(point.tangent.y) < 0.9 ? dvec3(0, 1, 0) : dvec3(1, 0, 0);
    }
    point.normal = normalize_or_zero(cross(binormal, point.tangent));
    binormal = point.binormal = normalize_or_zero(cross(point.tangent, point.normal));
  }
  if (is_closed(curve)) distribute_twist(curve);
  return curve;
}

}  // namespace

Curve tessellate_bezier(std::span<const dvec3> points, int degree, int samples_per_segment) {
  limits::max_bezier_degree.check_value(degree);
  if (degree < 1 || points.size() < 2 || (points.size() - 1) % degree != 0) {
    throw UnlocatedInputError(
        std::format("a Bezier curve of degree {0} needs {0}k + 1 points, not {1}",
                    std::max(degree, 1), points.size()));
  }
  const size_t segment_count = (points.size() - 1) / degree;
  limits::max_curve_point_count.check_value(
      static_cast<double>(segment_count) * samples_per_segment + 1);
  Curve curve;
  for (size_t segment = 0; segment < segment_count; ++segment) {
    for (int sample = segment == 0 ? 0 : 1; sample <= samples_per_segment; ++sample) {
      curve.push_back(evaluate_bezier(points.subspan(segment * degree, degree + 1),
                                      static_cast<double>(sample) / samples_per_segment));
    }
  }
  return compute_parallel_transport_frames(std::move(curve));
}

Curve tessellate_bspline(std::span<const dvec3> points, int samples_per_segment) {
  if (points.size() < 4) {
    throw UnlocatedInputError(
        std::format("a B-spline needs at least 4 points, not {}", points.size()));
  }
  const auto evaluate_knot = [&](size_t i) {
    return (points[i - 1] + 4.0 * points[i] + points[i + 1]) / 6.0;
  };
  std::vector<dvec3> bezier{evaluate_knot(1)};
  for (size_t i = 1; i + 2 < points.size(); ++i) {
    bezier.push_back(mix(points[i], points[i + 1], 1 / 3.0));
    bezier.push_back(mix(points[i], points[i + 1], 2 / 3.0));
    bezier.push_back(evaluate_knot(i + 1));
  }
  return tessellate_bezier(bezier, 3, samples_per_segment);
}

Curve tessellate_circle(double radius, int samples_per_segment) {
  limits::max_curve_point_count.check_value(samples_per_segment + 1.0);
  Curve curve;
  for (int sample = 0; sample <= samples_per_segment; ++sample) {
    const double angle = 2 * pi * sample / samples_per_segment;
    const dvec3 outward(exact::cos(angle), exact::sin(angle), 0);
    curve.push_back({.position = outward * radius, .tangent = {-outward.y, outward.x, 0}});
  }
  return compute_parallel_transport_frames(std::move(curve));
}

bool is_closed(const Curve& curve) {
  const double first_segment_length = distance(curve[0].position, curve[1].position);
  return distance(curve.front().position, curve.back().position) <= 1e-3 * first_segment_length &&
         dot(curve.front().tangent, curve.back().tangent) > 0.9999;
}

Mesh make_polyline_mesh(const Curve& curve) {
  Mesh mesh;
  mesh.normal_mode = NormalMode::unlit;
  for (const CurvePoint& point : curve) mesh.positions.emplace_back(point.position);
  for (int i = 1; i < static_cast<int>(curve.size()); ++i) mesh.lines.emplace_back(i - 1, i);
  return mesh;
}

}  // namespace animate
