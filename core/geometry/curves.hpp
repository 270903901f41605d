#pragma once

#include "core/geometry/mesh.hpp"

namespace animate {

// Double precision, because real profiles have end tangents of 1e-6 times their extent.
struct CurvePoint {
  dvec3 position{0};
  dvec3 tangent{0};
  dvec3 normal{0};
  dvec3 binormal{0};
};

// Samples with parallel transport frames. A closed curve's last sample equals its first.
using Curve = std::vector<CurvePoint>;

// These throw UnlocatedInputError if the control point count is invalid for the curve type, or a
// limit is exceeded. The B-spline is uniform and cubic. The circle is one segment in the xy plane.
Curve tessellate_bezier(std::span<const dvec3> points, int degree, int samples_per_segment);
Curve tessellate_bspline(std::span<const dvec3> points, int samples_per_segment);
Curve tessellate_circle(double radius, int samples_per_segment);

bool is_closed(const Curve& curve);

// An unlit line mesh through the samples.
Mesh make_polyline_mesh(const Curve& curve);

}  // namespace animate
