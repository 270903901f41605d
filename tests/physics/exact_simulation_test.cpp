#include <algorithm>
#include <random>

#include "core/base/hash.hpp"
#include "core/evaluation/scene_simulator.hpp"
#include "core/physics/generators/generators.hpp"
#include "core/physics/mass_spring/mass_spring_solver.hpp"
#include "tests/support/catch.hpp"

namespace animate {
namespace {

// A direct scalar transcription of docs/mathematics.md.
void collide_scalar_reference(const Collider& collider, vec2 loss, vec3& x, vec3& v) {
  const mat4& transform = collider.pose.rigid_transform;
  const vec3 origin = transform[3];
  vec3 n = transform[2];
  if (const auto* quad = std::get_if<QuadShape>(&collider.shape)) {
    const vec3 p = (x - origin) * mat3(transform);
    if (p.z >= 0 || std::abs(p.x) >= quad->half_extents.x ||
        std::abs(p.y) >= quad->half_extents.y) {
      return;
    }
    x = origin + vec3(transform[0]) * p.x + vec3(transform[1]) * p.y;
  } else {
    const float radius = std::get<SphereShape>(collider.shape).radius;
    const vec3 q = (x - origin) / radius;
    if (length(q) >= 1) return;
    n = normalize_or_zero(q);
    x = origin + radius * n;
  }
  const vec3 w = dot(n, v) * n;
  v = (v - w) * (1 - loss[0]) - w * (1 - loss[1]);
}

void step_scalar_reference(MassSpringSystem& body, std::span<const Collider> colliders) {
  const float h = body.settings.frame_duration / static_cast<float>(body.settings.substep_count);
  std::vector<vec3>& x = body.positions;
  std::vector<vec3>& v = body.velocities;
  std::vector<vec3> forces(x.size());
  for (size_t i = 0; i < x.size(); ++i) forces[i] = body.settings.gravity * body.masses[i];
  for (const auto [i, j, rest_length, ks, kd] : body.springs) {
    const vec3 u = normalize_or_zero(x[j] - x[i]);
    const vec3 elastic = u * (length(x[j] - x[i]) - rest_length) * ks;
    const vec3 viscous = dot(v[j] - v[i], u) * u * kd;
    forces[i] = forces[i] + elastic + viscous;
    forces[j] = forces[j] - elastic - viscous;
  }
  for (size_t i = 0; i < x.size(); ++i) {
    if (body.pinned[i] != 0) continue;
    const vec3 a = forces[i] / body.masses[i];
    x[i] = x[i] + (h * v[i] + h * h * a / 2.F);
    v[i] = v[i] + h * a;
    for (const Collider& collider : colliders) {
      collide_scalar_reference(collider, body.settings.bounce_loss, x[i], v[i]);
    }
  }
}

enum class SpringGraph { none, grid, shuffled_grid, irregular, degenerate, hubs };

MassSpringSystem make_random_system(SpringGraph graph, int column_count, unsigned seed) {
  std::mt19937 random(seed);
  const auto generate_random_float = [&] {
    return std::uniform_real_distribution<float>(-1, 1)(random);
  };
  MassSpringSystem body = make_cloth({.resolution = {column_count, column_count + 3}},
                                     {.stiffness = 60, .damping = 0.5F})
                              .body;
  const auto generate_particle_index = [&] {
    return static_cast<int>(random() % body.positions.size());
  };
  for (size_t i = 0; i < body.positions.size(); ++i) {
    body.positions[i] +=
        0.03F * vec3(generate_random_float(), generate_random_float(), generate_random_float());
    body.velocities[i] = {generate_random_float(), generate_random_float(),
                          generate_random_float()};
    body.masses[i] = 1.5F + generate_random_float();
    body.pinned[i] = random() % 23 == 0 ? 1 : 0;
  }
  if (graph == SpringGraph::none) body.springs.clear();
  if (graph == SpringGraph::shuffled_grid) {
    std::shuffle(body.springs.begin(), body.springs.end(), random);
  }
  for (Spring& spring : body.springs) {
    if (graph == SpringGraph::irregular) {
      spring = {generate_particle_index(), generate_particle_index(), 1 + generate_random_float(),
                20, 0.3F};
    }
    if (graph == SpringGraph::hubs && random() % 20 == 0) {
      spring = {static_cast<int>(random() % 3), generate_particle_index(), 1, 1, 0.01F};
    }
    if (random() % 2 == 0) std::swap(spring.a, spring.b);
  }
  if (graph == SpringGraph::degenerate) {
    body.positions[1] = body.positions[0];
    body.springs.insert(body.springs.end(),
                        {body.springs[3], body.springs[3], {5, 5, 0.1F, 9, 1}, {0, 1, 0, 9, 1}});
  }
  body.settings.substep_count = 7;
  return body;
}

std::vector<Collider> make_moving_colliders(int frame) {
  const auto time = static_cast<float>(frame);
  return {{.shape = SphereShape{0.45F},
           .pose = {make_look_at_transform({0.1F * time, 0, 0.2F}, {0, 1, 0}, {0, 0, 1})}},
          {.shape = QuadShape{vec2(0.8F)},
           .pose = {make_look_at_transform({0, 0.05F * time - 0.8F, 0}, {0.1F, 0, 1},
                                           {0.3F, 1, 0.2F})}}};
}

std::vector<vec3> simulate_frames(const MassSpringSystem& body, int frame_count) {
  MassSpringSolver solver(body);
  for (int frame = 1; frame <= frame_count; ++frame) {
    const std::vector<Collider> colliders = make_moving_colliders(frame);
    REQUIRE(solver.advance_frame({.colliders = colliders}).has_value());
  }
  return {std::from_range, solver.get_positions(0)};
}

TEST_CASE("MassSpringSolver matches the scalar reference bitwise on every SIMD target") {
  const auto graph = GENERATE(SpringGraph::none, SpringGraph::grid, SpringGraph::shuffled_grid,
                              SpringGraph::irregular, SpringGraph::degenerate, SpringGraph::hubs);
  const int column_count = GENERATE(2, 7, 16, 41);
  const MassSpringSystem body = make_random_system(graph, column_count, column_count);
  MassSpringSystem expected = body;
  for (int step = 0; step < 3 * body.settings.substep_count; ++step) {
    step_scalar_reference(expected, make_moving_colliders(1 + step / body.settings.substep_count));
  }
  for_each_simd_target([&](const std::string& target) {
    for (const int thread_count : {1, 3}) {
      CAPTURE(target, graph, column_count, thread_count);
      run_with_thread_count(thread_count, [&] {
        CHECK(is_bitwise_equal(simulate_frames(body, 3), expected.positions));
      });
    }
  });
}

TEST_CASE("MassSpringSolver preserves the signs of zeros under a gravity component of -0") {
  MassSpringSystem body = make_random_system(SpringGraph::degenerate, 12, 3);
  body.settings.gravity.z = -0.F;
  body.settings.substep_count = 1;
  std::mt19937 random(4);
  // Few springs per particle, so that every term of some sums is -0.
  std::erase_if(body.springs, [&](const Spring&) { return random() % 6 != 0; });
  for (size_t i = 0; i < body.positions.size(); ++i) {
    body.positions[i].z = random() % 2 == 0 ? 0.F : -0.F;
    body.velocities[i].z = -0.F;
  }
  MassSpringSystem expected = body;
  step_scalar_reference(expected, {});
  for_each_simd_target([&](const std::string& target) {
    CAPTURE(target);
    MassSpringSolver solver(body);
    REQUIRE(solver.advance_frame({}).has_value());
    CHECK(is_bitwise_equal(solver.gather_velocities(), expected.velocities));
  });
}

TEST_CASE("MassSpringSolver gives the same bits with temporal blocking as without") {
  MassSpringSystem body = make_random_system(SpringGraph::grid, 260, 6);
  const auto [integrator, substep_count] =
      GENERATE(table<Integrator, int>({{Integrator::euler, 11}, {Integrator::rk4, 3}}));
  body.settings.integrator = integrator;
  body.settings.substep_count = substep_count;
  // The partitions of 8 threads are smaller than a block.
  std::vector<vec3> expected;
  run_with_thread_count(8, [&] { expected = simulate_frames(body, 2); });
  for (const int thread_count : {1, 3}) {
    CAPTURE(thread_count);
    run_with_thread_count(thread_count,
                          [&] { CHECK(is_bitwise_equal(simulate_frames(body, 2), expected)); });
  }
}

TEST_CASE("MassSpringSolver uses the banded layout for grids but not for irregular graphs") {
  CHECK(MassSpringSolver(make_random_system(SpringGraph::grid, 30, 1)).is_banded());
  CHECK_FALSE(MassSpringSolver(make_random_system(SpringGraph::irregular, 30, 1)).is_banded());
}

TEST_CASE("MassSpringSolver is deterministic across SIMD targets and thread counts") {
  MassSpringSystem body = make_random_system(
      GENERATE(SpringGraph::none, SpringGraph::grid, SpringGraph::irregular), 36, 5);
  body.settings.integrator = GENERATE(from_range(integrator_definitions)).integrator;
  body.settings.drag = 0.3F;
  body.settings.wind = {.intensity = 2, .oscillation_amplitude = 0.5F};
  std::vector<vec3> expected;
  run_with_thread_count(1, [&] { expected = simulate_frames(body, 2); });
  for_each_simd_target([&](const std::string& target) {
    CAPTURE(target);
    run_with_thread_count(4, [&] { CHECK(is_bitwise_equal(simulate_frames(body, 2), expected)); });
  });
}

TEST_CASE("SceneSimulator reproduces the pinned state hashes of the example scenes") {
  const auto [name, expected_hash] =
      GENERATE(table<std::string, uint64_t>({{"drape.json", 0xbd35441c28ca87b4},
                                             {"flag.json", 0x1016d7aeb81fb80c},
                                             {"fountain.json", 0x0caf7a4ae6edebce},
                                             {"jelly.json", 0xb0d059ec44e8b2e2},
                                             {"pendulum.json", 0x903044219372f4cc}}));
  const Scene scene = load_scene(get_example_scene_path(name));
  CAPTURE(name);
  CHECK(hash_bytes(as_byte_string<vec3>(
            SceneSimulator(scene).simulate_to_frame(20).particle_positions[0])) == expected_hash);
}

}  // namespace
}  // namespace animate
