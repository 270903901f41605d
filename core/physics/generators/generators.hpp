#pragma once

#include <optional>

#include "core/geometry/mesh.hpp"
#include "core/physics/mass_spring/mass_spring_system.hpp"

namespace animate {

// A body and its render mesh: vertex i follows particle i.
struct SimulatedMesh {
  Mesh mesh;
  MassSpringSystem body;
};

// An unset stiffness or damping is derived from the body's size and weight.
struct SpringMaterial {
  float mass = 1;      // of one particle
  float softness = 1;  // multiplies the default static strain
  std::optional<float> stiffness;
  std::optional<float> damping;
  float gravity = 9.8F;  // magnitude of the external acceleration
};

// Particle 0 is pinned at the origin. A chain of one link is a pendulum.
struct ChainParams {
  int link_count = 1;
  float length = 1;
  vec3 direction{1, 0, 0};
};
// The static strain of the top link at softness 1.
inline constexpr float default_chain_strain = 0.005F;
SimulatedMesh make_chain(const ChainParams& params, const SpringMaterial& material);

// Centered in the xy plane and facing +z. Particles are in row-major order from the top left.
struct ClothParams {
  ivec2 resolution{24, 24};  // columns, rows
  vec2 size{2, 2};
  float shear = 0.5F;  // stiffness, relative to the structural springs
  float bend = 0.1F;
};
SimulatedMesh make_cloth(const ClothParams& params, const SpringMaterial& material);

inline constexpr std::array<std::string_view, 10> cloth_pin_names{
    "top_left", "top_right", "bottom_left", "bottom_right", "corners",
    "top",      "bottom",    "left",        "right",        "center"};
// `region_index` indexes cloth_pin_names.
void pin_cloth_region(const ClothParams& params, size_t region_index, MassSpringSystem& body);

struct ParticleBurstParams {
  int count = 1000;
  uint64_t seed = 1;
  vec2 speed{1, 3};  // min, max
  vec3 direction{0, 1, 0};
  float cone_half_angle = static_cast<float>(pi);  // radians, about `direction`
  float radius = 0;                                // of the emission sphere
  float mass = 1;
  std::vector<vec3> colors;  // assigned cyclically
};
SimulatedMesh make_particle_burst(const ParticleBurstParams& params);

// Appends a particle with zero velocity, and returns its index.
int add_particle(MassSpringSystem& body, vec3 position, float mass);
// Appends a spring whose rest length is the current distance between particles `a` and `b`.
void add_spring(MassSpringSystem& body, int a, int b, float stiffness, float damping);

}  // namespace animate
