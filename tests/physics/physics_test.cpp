#include <cmath>

#include "core/physics/generators/generators.hpp"
#include "core/physics/mass_spring/mass_spring_solver.hpp"
#include "tests/support/catch.hpp"

namespace animate {
namespace {

// A unit mass on a spring to the origin, with an angular frequency of 2.
MassSpringSystem make_oscillator(vec3 position, vec3 velocity, float rest_length) {
  MassSpringSystem body{.settings = {.gravity = vec3(0)}};
  add_particle(body, vec3(0), 1);
  add_particle(body, position, 1);
  body.pinned[0] = 1;
  body.velocities[1] = velocity;
  body.springs = {{0, 1, rest_length, 4, 0}};
  return body;
}

vec3 simulate_position(MassSpringSystem body, float duration, Integrator integrator,
                       int substep_count) {
  body.settings.frame_duration = duration;
  body.settings.integrator = integrator;
  body.settings.substep_count = substep_count;
  MassSpringSolver solver(body);
  REQUIRE(solver.advance_frame({}).has_value());
  return solver.get_positions(0)[1];
}

TEST_CASE("MassSpringSolver moves a free particle along a parabola") {
  const Scene scene = load_scene_from_string(
      R"({"meshes": [{"pos": [0, 10, 0], "simulation": {"init_vel": [2, 3, 0], "mass": [5]}}]})");
  CHECK_NEAR(evaluate_world_positions(scene, 0)[0], vec3(0, 10, 0), 0);
  CHECK_NEAR(evaluate_world_positions(scene, 30)[0], vec3(2, 10 + 3 - 4.9F, 0), 2e-3);
}

TEST_CASE("MassSpringSolver reproduces the period of a harmonic oscillator") {
  const MassSpringSystem body = make_oscillator({1.5F, 0, 0}, vec3(0), 1);
  CHECK_NEAR(simulate_position(body, pi / 2, Integrator::euler, 2000), vec3(0.5F, 0, 0), 2e-3);
  CHECK_NEAR(simulate_position(body, pi, Integrator::euler, 4000), vec3(1.5F, 0, 0), 2e-3);
}

TEST_CASE("collision response with restitution 0.5 rebounds to a quarter of the height") {
  const Scene scene = load_scene_from_string(R"({"meshes": [{"pos": [0, 4, 0], "simulation": {}}],
    "surfaces": [{"isquad": true, "frame": {"y": [0, 0, 1], "z": [0, 1, 0]}}]})");
  float max_height = 0;
  for (int frame = 30; frame < 54; ++frame) {
    max_height = std::max(max_height, evaluate_world_positions(scene, frame)[0].y);
  }
  CHECK(max_height == Approx(1).margin(0.01));
}

TEST_CASE("Runge-Kutta integrators converge with orders 1 2 2 and 4") {
  const auto [integrator, order, substep_count] =
      GENERATE(table<Integrator, double, int>({{Integrator::forward_euler, 1, 200},
                                               {Integrator::trapezoid, 2, 40},
                                               {Integrator::midpoint, 2, 40},
                                               {Integrator::rk4, 4, 10}}));
  const bool is_circular_orbit = GENERATE(false, true);
  const MassSpringSystem body = is_circular_orbit ? make_oscillator({1, 0, 0}, {0, 2, 0}, 0)
                                                  : make_oscillator({1.5F, 0, 0}, vec3(0), 1);
  const vec3 expected = is_circular_orbit ? vec3(std::cos(2.4), std::sin(2.4), 0)
                                          : vec3(1 + 0.5 * std::cos(2.4), 0, 0);
  const float coarse_error =
      distance(simulate_position(body, 1.2F, integrator, substep_count), expected);
  const float fine_error =
      distance(simulate_position(body, 1.2F, integrator, 2 * substep_count), expected);
  CHECK(std::log2(coarse_error / fine_error) == Approx(order).margin(0.25));
}

TEST_CASE("MassSpringSolver reaches the terminal velocity under drag and wind") {
  MassSpringSystem body{.settings = {.frame_duration = 10,
                                     .substep_count = 2000,
                                     .drag = 4,
                                     .wind = {.direction = {0, 0, 5}, .intensity = 8}}};
  add_particle(body, vec3(0), 2);
  MassSpringSolver solver(body);
  REQUIRE(solver.advance_frame({}).has_value());
  CHECK_NEAR(solver.gather_velocities()[0], vec3(0, -4.9F, 2), 1e-3);
}

TEST_CASE(
    "load_scene prefers mesh simulation settings to scene ones and the integrator key to both") {
  const std::string json =
      R"({"animation": {"integrator": "midpoint", "simsteps": 7, "drag": 2}, "meshes": [
    {"pos": [0, 0, 0], "simulation": {"integrator": "rk4", "simsteps": 3}}, {"pos": [0, 0, 0], "simulation": {}}]})";
  const Scene scene = load_scene_from_string(json);
  CHECK(scene.objects[0].body->settings.integrator == Integrator::rk4);
  CHECK(scene.objects[0].body->settings.substep_count == 3);
  CHECK(scene.objects[0].body->settings.drag == 2);
  CHECK(scene.objects[1].body->settings.substep_count == 7);
  CHECK(load_scene_from_string(json, {{"/integrator", "trapezoid"}})
            .objects[0]
            .body->settings.integrator == Integrator::trapezoid);
}

TEST_CASE("SceneSimulator applies the rest transform and keyframes to pinned particles") {
  const Scene scene =
      load_scene_from_string(R"({"meshes": [{"pos": [1, 0, 0], "simulation": {"pinned": [true]},
    "animation": {"rest_frame": {"o": [0, 2, 0]}, "keytimes": [0, 10], "translation": [0, 0, 0, 0, 0, 5]}}]})");
  CHECK_NEAR(evaluate_world_positions(scene, 4)[0], vec3(1, 2, 2), 1e-6);
}

TEST_CASE("SceneSimulator applies a mesh collider to every body except its owner") {
  const Scene scene = load_scene_from_string(R"({"animation": {"bounce_dump": [0, 1]}, "meshes": [
    {"pos": [0, 3, 0], "simulation": {}, "collision": {"radius": 9}}, {"frame": {"o": [0, 1, 0]}, "collision": {"radius": 0.5}}]})");
  CHECK_NEAR(evaluate_world_positions(scene, 60)[0], vec3(0, 1.5F, 0), 1e-5);
}

TEST_CASE("make_solvers routes pin targets and owned colliders by body index") {
  MassSpringSystem body = make_oscillator({1, 0, 0}, vec3(0), 1);
  body.springs.clear();
  const std::array<const MassSpringSystem*, 2> bodies{&body, &body};
  const std::array colliders{
      Collider{.shape = SphereShape{1}, .pose = {.scale = vec3(-2)}, .owner_body_index = 1}};
  const std::vector<std::vector<PinTarget>> pin_targets{{}, {PinTarget{0, {0, 5, 0}}}};
  std::array<std::vector<vec3>, 2> positions;
  for (const auto& solver : make_solvers(bodies)) {
    REQUIRE(solver->advance_frame({colliders, pin_targets}).has_value());
    for (const size_t body_index : solver->get_body_indices()) {
      positions[body_index].assign_range(solver->get_positions(body_index));
    }
  }
  CHECK(positions[0] == std::vector<vec3>{{0, 0, 0}, {2, 0, 0}});
  CHECK(positions[1] == std::vector<vec3>{{0, 5, 0}, {1, 0, 0}});
}

TEST_CASE("make_soft_body settles on a quad and retains 80 percent of its volume") {
  const std::string shape = GENERATE(R"("box": 1, "steps": 3)", R"("box": [1, 0.4, 0.6])",
                                     R"("sphere": 0.5, "steps": 12)");
  const Scene scene = load_scene_from_string(
      R"({"meshes": [{"soft_body": {}, "frame": {"o": [0, 1.5, 0]}, )" + shape +
      R"(}], "surfaces": [{"isquad": true, "radius": 50, "frame": {"y": [0, 0, 1], "z": [0, 1, 0]}}]})");
  const Mesh& mesh = *scene.objects[0].mesh;
  const std::vector<vec3> final_positions = evaluate_world_positions(scene, 150);
  CAPTURE(shape);
  CHECK(compute_volume(mesh, final_positions) > 0.8 * compute_volume(mesh, mesh.positions));
  CHECK(compute_bounds(final_positions).min.y == Approx(0).margin(0.01));
  CHECK(compute_bounds(evaluate_world_positions(scene, 153)).max.y ==
        Approx(compute_bounds(final_positions).max.y).margin(0.005));
}

TEST_CASE("generators select a stable substep count") {
  const std::string generator =
      GENERATE(R"("cloth": {"columns": 9, "rows": 7, "pins": "top", "ks": 2e6, "mass": 0.01})",
               R"("chain": {"links": 30, "length": 2})", R"("pendulum": {"ks": 1e7})");
  const Scene scene = load_scene_from_string(R"({"meshes": [{)" + generator + "}]}");
  CAPTURE(generator);
  CHECK(max_component(compute_bounds(evaluate_world_positions(scene, 30)).size()) < 2.5F);
}

TEST_CASE("make_chain is stable under the default and every named integrator") {
  const Scene default_scene = load_scene_from_string(R"({"meshes": [{"chain": {"links": 100}}]})");
  CHECK(max_component(compute_bounds(evaluate_world_positions(default_scene, 100)).size()) < 1.1F);
  for (const std::string_view name : integrator_names) {
    const Scene scene = load_scene_from_string(R"({"meshes": [{"chain": {"links": 20}}]})",
                                               {{"/integrator", std::string(name)}});
    CHECK(max_component(compute_bounds(evaluate_world_positions(scene, 60)).size()) < 1.1F);
  }
}

TEST_CASE("make_cloth creates structural shear and bend springs and pins named regions") {
  const Scene scene = load_scene_from_string(
      R"({"meshes": [{"cloth": {"columns": 4, "rows": 3, "pins": ["top_left", "bottom"]}}]})");
  const MassSpringSystem& body = *scene.objects[0].body;
  CHECK(body.springs.size() == (9 + 8) + 2 * 6 + (6 + 4));
  CHECK(body.pinned == std::vector<uint8_t>{1, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1});
}

TEST_CASE("make_particle_burst is deterministic for a seed") {
  const auto generate_velocities = [](uint64_t seed) {
    return make_particle_burst({.count = 50, .seed = seed, .cone_half_angle = 0.2F})
        .body.velocities;
  };
  CHECK(is_bitwise_equal(generate_velocities(3), generate_velocities(3)));
  CHECK_FALSE(is_bitwise_equal(generate_velocities(3), generate_velocities(4)));
  for (const vec3 velocity : generate_velocities(3)) {
    CHECK(normalize_or_zero(velocity).y >= std::cos(0.201F));
  }
}

TEST_CASE("SceneSimulator reports the mesh and frame of a divergence with a stability hint") {
  const Scene scene = load_scene_from_string(
      R"({"animation": {"simsteps": 1}, "meshes": [{"name": "stiff", "pos": [0, 0, 0, 1, 0, 0],
    "simulation": {"springs": [{"ids": [0, 1], "restlength": 0.5, "ks": 1e6}]}}]})");
  const std::string error = capture_input_error([&] { evaluate_world_positions(scene, 20); });
  CHECK_CONTAINS(error, "mesh 0 (\"stiff\") diverged at frame 1;");
  CHECK_CONTAINS(error, "simsteps");
}

}  // namespace
}  // namespace animate
