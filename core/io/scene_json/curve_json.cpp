#include "core/io/scene_json/curve_json.hpp"

#include "core/geometry/sweeps.hpp"
#include "core/io/json/json_values.hpp"

namespace animate {
namespace {

int read_step_count(const JsonValue& shape, int step_count_override, int default_value) {
  const int json_step_count =
      read_count(shape["steps"], 1, limits::max_curve_point_count, default_value);
  return step_count_override > 0 ? step_count_override : json_step_count;
}

// Accepts a flat array of x, y, z, or nested arrays of two or three components.
std::vector<dvec3> read_control_points(const JsonValue& array) {
  std::vector<dvec3> points;
  if (array.type() == JsonDocument::array && array.size() > 0 &&
      array.get_elements()[0].size() == 2) {
    for (const vec2 point : read_array<vec2>(array)) points.emplace_back(point, 0);
  } else {
    for (const vec3 point : read_array<vec3>(array)) points.emplace_back(point);
  }
  return points;
}

Curve read_curve(const JsonValue& curve, int step_count_override, LoadContext& context) {
  context.warn_unknown_keys(curve, "curve");
  return curve.with_error_location([&] {
    if (const JsonValue radius = curve["circle"]) {
      return tessellate_circle(radius.as_positive_float(1),
                               read_step_count(curve, step_count_override, 32));
    }
    const int step_count = read_step_count(curve, step_count_override, 16);
    if (const JsonValue array = curve["bspline"]) {
      std::vector<dvec3> points = read_control_points(array);
      const bool is_periodic = curve["closed"].as_bool() && points.size() >= 3;
      if (is_periodic) points.insert(points.end(), {points[0], points[1], points[2]});
      return tessellate_bspline(points, step_count);
    }
    if (!curve["bezier"]) curve.throw_error(R"(a curve needs "bezier", "bspline" or "circle")");
    const std::vector<dvec3> points = read_control_points(curve["bezier"]);
    const int single_segment_degree = std::max(1, static_cast<int>(points.size()) - 1);
    return tessellate_bezier(
        points, read_count(curve["degree"], 1, limits::max_bezier_degree, single_segment_degree),
        step_count);
  });
}

}  // namespace

Mesh read_curve_geometry(const JsonValue& shape, int step_count_override, LoadContext& context) {
  if (shape.key() == "curve") {
    return make_polyline_mesh(read_curve(shape, step_count_override, context));
  }
  context.warn_unknown_keys(shape, shape.key());
  const Curve profile =
      read_curve(shape.get_required_member("profile"), step_count_override, context);
  return shape.with_error_location([&] {
    if (shape.key() == "revolve") {
      return make_surface_of_revolution(profile, read_step_count(shape, step_count_override, 48));
    }
    return make_swept_surface(
        profile, read_curve(shape.get_required_member("path"), step_count_override, context),
        shape["capped"].as_bool());
  });
}

}  // namespace animate
