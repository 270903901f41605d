#include "core/physics/generators/generators.hpp"

#include <cmath>
#include <numeric>
#include <random>

#include "core/base/exact_math.hpp"
#include "core/base/limits.hpp"
#include "core/geometry/primitives.hpp"

namespace animate {
namespace {

struct SpringConstants {
  float stiffness;
  float damping;
};

// The default stiffness gives a static strain of `strain` under the weight of
// `suspended_particle_count` particles. The default damping maximizes the stable time step.
SpringConstants compute_spring_constants(const SpringMaterial& material,
                                         int suspended_particle_count, float spring_length,
                                         float strain, float springs_per_particle) {
  const float weight =
      static_cast<float>(suspended_particle_count) * material.mass * material.gravity;
  const float stiffness =
      material.stiffness.value_or(weight / (strain * material.softness * spring_length));
  return {stiffness,
          material.damping.value_or(std::sqrt(stiffness * material.mass / springs_per_particle))};
}

// std::uniform_real_distribution differs between standard libraries; the engine does not.
double sample_uniform(std::mt19937_64& engine) {
  return std::ldexp(static_cast<double>(engine() >> 11), -53);
}

// Uniform over the spherical cap within `cone_half_angle` radians of +z.
vec3 sample_cone_direction(std::mt19937_64& engine, double cone_half_angle) {
  const double z = 1 - sample_uniform(engine) * (1 - exact::cos(cone_half_angle));
  const double azimuth = 2 * pi * sample_uniform(engine);
  const double sin_polar_angle = std::sqrt(1 - z * z);
  return dvec3(sin_polar_angle * exact::cos(azimuth), sin_polar_angle * exact::sin(azimuth), z);
}

}  // namespace

int add_particle(MassSpringSystem& body, vec3 position, float mass) {
  body.positions.push_back(position);
  body.velocities.emplace_back(0);
  body.masses.push_back(mass);
  body.pinned.push_back(0);
  return static_cast<int>(body.positions.size()) - 1;
}

void add_spring(MassSpringSystem& body, int a, int b, float stiffness, float damping) {
  body.springs.push_back({a, b, length(body.positions[b] - body.positions[a]), stiffness, damping});
}

SimulatedMesh make_chain(const ChainParams& params, const SpringMaterial& material) {
  limits::max_chain_link_count.check_value(params.link_count);
  const float link_length = params.length / static_cast<float>(params.link_count);
  const auto [stiffness, damping] =
      compute_spring_constants(material, params.link_count, link_length, default_chain_strain, 2);
  SimulatedMesh chain;
  for (int i = 0; i <= params.link_count; ++i) {
    const vec3 position = normalize_or_zero(params.direction) * link_length * static_cast<float>(i);
    add_particle(chain.body, position, material.mass);
    if (i == 0) continue;
    add_spring(chain.body, i - 1, i, stiffness, damping);
    chain.mesh.lines.emplace_back(i - 1, i);
  }
  chain.body.pinned[0] = 1;
  chain.mesh.positions = chain.body.positions;
  chain.mesh.normal_mode = NormalMode::unlit;
  return chain;
}

SimulatedMesh make_cloth(const ClothParams& params, const SpringMaterial& material) {
  const int columns = params.resolution.x;
  const int rows = params.resolution.y;
  limits::max_spring_count.check_value(6.0 * columns * rows);
  SimulatedMesh cloth;
  cloth.mesh = make_grid(params.resolution - 1, params.size);
  for (const vec3 position : cloth.mesh.positions) {
    add_particle(cloth.body, position, material.mass);
  }
  const vec2 spacing = params.size / vec2(params.resolution - 1);
  const auto [stiffness, damping] =
      compute_spring_constants(material, std::max(columns, rows), std::min(spacing.x, spacing.y),
                               0.02F, 4 * (1 + params.shear + params.bend));
  const std::array<std::pair<ivec2, float>, 6> stencil{{{{1, 0}, 1},
                                                        {{0, 1}, 1},
                                                        {{1, 1}, params.shear},
                                                        {{-1, 1}, params.shear},
                                                        {{2, 0}, params.bend},
                                                        {{0, 2}, params.bend}}};
  cloth.body.springs.reserve(stencil.size() * cloth.body.positions.size());
  for (const auto& [offset, relative_stiffness] : stencil) {
    if (relative_stiffness == 0) continue;
    for (int row = 0; row + offset.y < rows; ++row) {
      for (int column = std::max(0, -offset.x); column + std::max(0, offset.x) < columns;
           ++column) {
        const int first = row * columns + column;
        add_spring(cloth.body, first, first + offset.y * columns + offset.x,
                   stiffness * relative_stiffness, damping * relative_stiffness);
      }
    }
  }
  return cloth;
}

void pin_cloth_region(const ClothParams& params, size_t region_index, MassSpringSystem& body) {
  for (int index = 0; index < params.resolution.x * params.resolution.y; ++index) {
    const ivec2 grid_position(index % params.resolution.x, index / params.resolution.x);
    const bool is_top = grid_position.y == 0;
    const bool is_bottom = grid_position.y == params.resolution.y - 1;
    const bool is_left = grid_position.x == 0;
    const bool is_right = grid_position.x == params.resolution.x - 1;
    const bool is_corner = (is_top || is_bottom) && (is_left || is_right);
    const bool is_center = grid_position == params.resolution / 2;
    const std::array<bool, cloth_pin_names.size()> is_in_region{is_top && is_left,
                                                                is_top && is_right,
                                                                is_bottom && is_left,
                                                                is_bottom && is_right,
                                                                is_corner,
                                                                is_top,
                                                                is_bottom,
                                                                is_left,
                                                                is_right,
                                                                is_center};
    if (is_in_region[region_index]) body.pinned[index] = 1;
  }
}

SimulatedMesh make_particle_burst(const ParticleBurstParams& params) {
  limits::max_vertex_count.check_value(params.count);
  const mat3 cone_to_world(make_basis_from_z(vec3(0), params.direction));
  std::mt19937_64 engine(params.seed);
  SimulatedMesh burst;
  for (int i = 0; i < params.count; ++i) {
    const vec3 radial_direction = sample_cone_direction(engine, pi);
    const auto radius_fraction = static_cast<float>(exact::cbrt(sample_uniform(engine)));
    add_particle(burst.body, radial_direction * radius_fraction * params.radius, params.mass);
    const vec3 direction = cone_to_world * sample_cone_direction(engine, params.cone_half_angle);
    const auto speed_fraction = static_cast<float>(sample_uniform(engine));
    burst.body.velocities.back() =
        direction * glm::mix(params.speed[0], params.speed[1], speed_fraction);
    if (params.colors.empty()) continue;
    burst.mesh.colors.emplace_back(params.colors[i % params.colors.size()], 1);
  }
  burst.mesh.positions = burst.body.positions;
  burst.mesh.points.resize(params.count);
  std::ranges::iota(burst.mesh.points, 0);
  burst.mesh.normal_mode = NormalMode::unlit;
  return burst;
}

}  // namespace animate
