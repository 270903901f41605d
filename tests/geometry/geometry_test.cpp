#include "core/geometry/normals.hpp"
#include "core/geometry/primitives.hpp"
#include "core/geometry/subdivision.hpp"
#include "core/geometry/sweeps.hpp"
#include "tests/support/catch.hpp"

namespace animate {
namespace {

float compute_min_normal_cosine(const Mesh& mesh) {
  const std::vector<vec3> computed_normals = compute_vertex_normals(mesh, mesh.positions);
  float min_cosine = 1;
  for (size_t i = 0; i < computed_normals.size(); ++i) {
    min_cosine = std::min(min_cosine, dot(computed_normals[i], mesh.normals[i]));
  }
  return min_cosine;
}

TEST_CASE("compute_vertex_normals weights every face equally") {
  const Mesh mesh{.positions = {{0, 0, 0}, {100, 0, 0}, {0, 100, 0}, {0, 0, 1}, {1, 0, 0}},
                  .triangles = {{0, 1, 2}, {0, 3, 4}}};
  for_each_simd_target([&](const std::string& /*target*/) {
    CHECK_NEAR(compute_vertex_normals(mesh, mesh.positions)[0], normalize_or_zero(vec3(0, 1, 1)),
               1e-6);
  });
}

TEST_CASE("triangulate_faces splits a quad along the selected diagonal") {
  const Mesh mesh{.quads = {{0, 1, 2, 3}}};
  CHECK(triangulate_faces(mesh) == std::vector<ivec3>{{0, 1, 3}, {1, 2, 3}});
  CHECK(triangulate_faces(mesh, QuadDiagonal::a_to_c) == std::vector<ivec3>{{0, 1, 2}, {0, 2, 3}});
}

TEST_CASE("subdivide_mesh moves a cube vertex to 5/9 and keeps seams welded") {
  const Mesh mesh =
      subdivide_mesh(make_box(vec3(2), 1), {.catmull_clark_levels = 1, .smooth = true});
  CHECK(mesh.quads.size() == 24);
  CHECK_NEAR(abs(mesh.positions[0]), vec3(5 / 9.F), 1e-6);
  CHECK(compute_min_normal_cosine(mesh) > 0.999F);
}

TEST_CASE("subdivide_mesh splits a Bezier segment at its midpoint") {
  const Mesh mesh = subdivide_mesh({.positions = {{0, 0, 0}, {0, 4, 0}, {4, 4, 0}, {4, 0, 0}},
                                    .bezier_segments = {{0, 1, 2, 3}}},
                                   {.bezier_levels = 1});
  REQUIRE(mesh.lines.size() == 6);
  CHECK_NEAR(mesh.positions[mesh.lines[2][1]], vec3(2, 3, 0), 0);
}

TEST_CASE("tessellate_bezier evaluates a quartic curve") {
  const std::vector<dvec3> points{{0, 0, 0}, {1, 0, 0}, {2, 16, 0}, {3, 0, 0}, {4, 0, 0}};
  const Curve curve = tessellate_bezier(points, 4, 2);
  CHECK_NEAR(curve.at(1).position, vec3(2, 6, 0), 1e-9);
  CHECK_NEAR(curve.at(1).tangent, vec3(1, 0, 0), 1e-9);
}

TEST_CASE("tessellate_bspline gives a closed curve continuous frames") {
  std::vector<dvec3> points{{1, 0, 0}, {0, 2, 1}, {-1, 0, -1}, {0, -1, 2}, {2, -2, -1}};
  points.insert(points.end(), {points[0], points[1], points[2]});
  const Curve curve = tessellate_bspline(points, 40);
  CHECK_NEAR(curve.front().normal, curve.back().normal, 1e-6);
  for (size_t i = 1; i < curve.size(); ++i) CHECK(dot(curve[i].normal, curve[i - 1].normal) > 0.95);
}

TEST_CASE("swept and revolved surfaces have the analytic volume and outward normals") {
  const Mesh torus =
      make_swept_surface(tessellate_circle(0.5, 100), tessellate_circle(2, 100), false);
  CHECK(compute_volume(torus, torus.positions) == Approx(2 * pi * pi * 2 * 0.25).epsilon(0.005));
  CHECK(compute_min_normal_cosine(torus) > 0.99F);
  const std::vector<dvec3> profile_points{{0, 2, 0}, {-1, 0, 0}};
  const Mesh cone = make_surface_of_revolution(tessellate_bezier(profile_points, 1, 4), 200);
  CHECK(compute_volume(cone, cone.positions) == Approx(2 * pi / 3).epsilon(0.005));
  CHECK(dot(cone.normals.back(), cone.positions.back()) > 0);
}

}  // namespace
}  // namespace animate
