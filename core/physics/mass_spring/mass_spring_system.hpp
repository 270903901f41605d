#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/base/math.hpp"
#include "core/base/simd.hpp"

namespace animate {

// A linear spring and damper between the particles with indices `a` and `b`.
struct Spring {
  int a = 0;
  int b = 0;
  float rest_length = 0;
  float stiffness = 0;
  float damping = 0;
};

// Writes one lane of the kernels' SoA constants: rest length, stiffness and damping.
inline void store_spring_constants(const Spring& spring, float* lane) {
  lane[0] = spring.rest_length;
  lane[max_lane_count] = spring.stiffness;
  lane[2 * max_lane_count] = spring.damping;
}

enum class Integrator { euler, forward_euler, trapezoid, midpoint, rk4 };

// An explicit Runge-Kutta method whose matrix is subdiagonal, with a[i][i - 1] = nodes[i].
struct ButcherTableau {
  int stage_count = 1;
  std::array<float, 4> nodes{};    // c, as fractions of a substep
  std::array<float, 4> weights{};  // b
};

struct IntegratorDefinition {
  std::string_view name;
  Integrator integrator;
  ButcherTableau tableau;
};

// Indexed by Integrator. `euler` is forward Euler plus the position term a * h^2 / 2.
inline constexpr auto integrator_definitions = std::to_array<IntegratorDefinition>({
    {"euler", Integrator::euler, {1, {0}, {1}}},
    {"forward_euler", Integrator::forward_euler, {1, {0}, {1}}},
    {"trapezoid", Integrator::trapezoid, {2, {0, 1}, {0.5F, 0.5F}}},
    {"midpoint", Integrator::midpoint, {2, {0, 0.5F}, {0, 1}}},
    {"rk4", Integrator::rk4, {4, {0, 0.5F, 0.5F, 1}, {1 / 6.F, 1 / 3.F, 1 / 3.F, 1 / 6.F}}},
});

// Indexed by Integrator.
inline constexpr auto integrator_names = [] {
  std::array<std::string_view, integrator_definitions.size()> names;
  for (size_t index = 0; index < names.size(); ++index) {
    names[index] = integrator_definitions[index].name;
  }
  return names;
}();

constexpr const ButcherTableau& get_tableau(Integrator integrator) {
  return integrator_definitions[static_cast<size_t>(integrator)].tableau;
}

static_assert(
    std::ranges::all_of(integrator_definitions,
                        [](const IntegratorDefinition& definition) {
                          return integrator_names[static_cast<size_t>(definition.integrator)] ==
                                 definition.name;
                        }),
    "integrator_definitions must be in the order of Integrator");

// A uniform force per particle. Its direction oscillates about `axis` by up to
// `oscillation_amplitude` radians.
struct Wind {
  vec3 direction{1, 0, 0};
  float intensity = 0;
  float oscillation_amplitude = 0;
  float period = 60;  // frames
  vec3 axis{0, 1, 0};
};

struct SimulationSettings {
  Integrator integrator = Integrator::euler;
  float frame_duration = 1 / 30.F;  // seconds
  int substep_count = 100;          // per frame
  vec3 gravity{0, -9.8F, 0};
  vec2 bounce_loss{0.001F, 0.5F};  // fraction of tangential and normal speed lost
  float drag = 0;
  Wind wind;
};

// The initial state of a body, in world space. The first four arrays have one element per particle.
struct MassSpringSystem {
  std::vector<vec3> positions;
  std::vector<vec3> velocities;
  std::vector<float> masses;
  std::vector<uint8_t> pinned;
  std::vector<Spring> springs;
  SimulationSettings settings;
  // The number of trailing particles that ignore colliders: a soft body's lattice nodes.
  size_t non_colliding_particle_count = 0;
};

}  // namespace animate
