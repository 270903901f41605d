// The simulation's arithmetic, shared by every layout and integrator. The order of operations is
// part of the scene format (docs/mathematics.md): regrouping anything here changes users' frames.
#if defined(ANIMATE_PHYSICS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMATE_PHYSICS_INL
#undef ANIMATE_PHYSICS_INL
#else
#define ANIMATE_PHYSICS_INL
#endif

#include "core/base/simd_inl.hpp"
#include "core/physics/mass_spring/kernels.hpp"

// For a lambda that takes or computes vectors. Clang does not pass the target on to lambdas.
#define ANIMATE_SIMD_LAMBDA HWY_ATTR __attribute__((always_inline))

HWY_BEFORE_NAMESPACE();
namespace animate::HWY_NAMESPACE {

struct SimdParticles {
  SimdVec3 x, v;
};

HWY_INLINE SimdParticles load_state(const float* state, size_t stride) {
  return {load(state, stride), load(state + 3 * stride, stride)};
}

HWY_INLINE void store_state(const SimdParticles& particles, float* state, size_t stride) {
  store(particles.x, state, stride);
  store(particles.v, state + 3 * stride, stride);
}

// A force evaluation is two loops: one computes these, and the other the forces. An iteration of a
// fused loop would exceed the out-of-order window, and leave the divider idle.
struct SpringGeometry {
  SimdVec3 displacement;
  SimdFloat distance;
};

HWY_INLINE SpringGeometry compute_spring_geometry(const SimdVec3& displacement) {
  return {displacement, length(displacement)};
}

// Separate terms, because a particle accumulates `elastic` and then `viscous`.
struct SpringForces {
  SimdVec3 elastic, viscous;
};

// `constants` holds max_lane_count each of rest lengths, stiffnesses and dampings.
HWY_INLINE SpringForces compute_spring_forces(const SpringGeometry& geometry,
                                              const SimdVec3& relative_velocity,
                                              const float* constants) {
  const SimdVec3 direction = normalize_or_zero(geometry.displacement, geometry.distance);
  return {direction * (geometry.distance - load(constants)) * load(constants + max_lane_count),
          direction * dot(relative_velocity, direction) * load(constants + 2 * max_lane_count)};
}

HWY_INLINE void apply_contact_response(SimdParticles& particles, SimdMask contact_mask,
                                       const SimdVec3& contact_point, const SimdVec3& normal,
                                       vec2 velocity_retention) {
  const SimdVec3 normal_velocity = normal * dot(normal, particles.v);
  const SimdVec3 velocity = (particles.v - normal_velocity) * splat(velocity_retention[0]) -
                            normal_velocity * splat(velocity_retention[1]);
  particles = {select(contact_mask, contact_point, particles.x),
               select(contact_mask, velocity, particles.v)};
}

HWY_INLINE SimdMask is_behind_plane(const SimdVec3& position, const mat4& plane_to_world) {
  return dot(position - splat(vec3(plane_to_world[3])), splat(vec3(plane_to_world[2]))) <
         hn::Zero(float_tag);
}

// Conservative early exits: false only if no lane collides.
HWY_INLINE bool may_collide(const SimdVec3& position, QuadShape /*quad*/,
                            const mat4& quad_to_world) {
  return !hn::AllFalse(float_tag, is_behind_plane(position, quad_to_world));
}

HWY_INLINE bool may_collide(const SimdVec3& position, SphereShape sphere,
                            const mat4& sphere_to_world) {
  const SimdVec3 offset = position - splat(vec3(sphere_to_world[3]));
  // The margin far exceeds the rounding error.
  const float max_distance_squared = sphere.radius * sphere.radius * 1.001F + 1e-30F;
  return !hn::AllFalse(float_tag, dot(offset, offset) < splat(max_distance_squared));
}

HWY_INLINE void collide(SimdParticles& particles, QuadShape quad, const mat4& quad_to_world,
                        vec2 velocity_retention) {
  const SimdVec3 origin = splat(vec3(quad_to_world[3]));
  const SimdVec3 offset = particles.x - origin;
  const SimdVec3 x_axis = splat(vec3(quad_to_world[0]));
  const SimdVec3 y_axis = splat(vec3(quad_to_world[1]));
  const SimdFloat x = dot(offset, x_axis);
  const SimdFloat y = dot(offset, y_axis);
  const SimdMask is_within_extents =
      hn::And(hn::Abs(x) < splat(quad.half_extents.x), hn::Abs(y) < splat(quad.half_extents.y));
  apply_contact_response(
      particles, hn::And(is_behind_plane(particles.x, quad_to_world), is_within_extents),
      origin + x_axis * x + y_axis * y, splat(vec3(quad_to_world[2])), velocity_retention);
}

HWY_INLINE void collide(SimdParticles& particles, SphereShape sphere, const mat4& sphere_to_world,
                        vec2 velocity_retention) {
  const SimdVec3 center = splat(vec3(sphere_to_world[3]));
  const SimdFloat radius = splat(sphere.radius);
  const SimdVec3 scaled_offset = (particles.x - center) / radius;
  const SimdFloat scaled_distance = length(scaled_offset);
  const SimdVec3 normal = normalize_or_zero(scaled_offset, scaled_distance);
  apply_contact_response(particles, scaled_distance < splat(1.F), center + normal * radius, normal,
                         velocity_retention);
}

// Calls body(shape, shape_to_world) for each collider, in order.
template <class Body>
HWY_INLINE void for_each_collider(const IntegrationStage& stage, const Body& body) {
  for (const StaticCollider& collider : stage.colliders) {
    if (const auto* quad = std::get_if<QuadShape>(&collider.shape)) {
      body(*quad, collider.rigid_transform);
    } else if (const auto* sphere = std::get_if<SphereShape>(&collider.shape)) {
      body(*sphere, collider.rigid_transform);
    }
  }
}

HWY_INLINE SimdVec3 compute_gravity_force(const IntegrationStage& stage, size_t index) {
  return splat(stage.gravity) * load(stage.masses + index);
}

// `force` is the sum of gravity and the spring forces.
HWY_INLINE SimdVec3 compute_acceleration(const IntegrationStage& stage, size_t index,
                                         const SimdVec3& velocity, SimdVec3 force) {
  if (stage.drag != 0) force = force - velocity * splat(stage.drag);
  if (stage.wind != vec3(0)) force = force + splat(stage.wind);
  return force / load(stage.masses + index);
}

HWY_INLINE SimdParticles integrate_euler(const SimdParticles& current, const SimdVec3& acceleration,
                                         float time_step) {
  return {current.x + (current.v * splat(time_step) +
                       acceleration * splat(time_step * time_step) * splat(0.5F)),
          current.v + acceleration * splat(time_step)};
}

HWY_INLINE SimdParticles integrate_runge_kutta_stage(const IntegrationStage& stage, size_t index,
                                                     SimdParticles derivative) {
  SimdParticles sum{derivative.x * splat(stage.weight), derivative.v * splat(stage.weight)};
  if (!stage.is_first_stage) {
    const SimdParticles previous_sum = load_state(stage.derivative_sum + index, stage.stride);
    sum = {previous_sum.x + sum.x, previous_sum.v + sum.v};
  }
  if (stage.is_last_stage) {
    derivative = sum;
  } else {
    store_state(sum, stage.derivative_sum + index, stage.stride);
  }
  const SimdParticles initial = load_state(stage.initial_state + index, stage.stride);
  return {initial.x + derivative.x * splat(stage.time_step),
          initial.v + derivative.v * splat(stage.time_step)};
}

HWY_INLINE SimdParticles select(SimdMask mask, const SimdParticles& if_true,
                                const SimdParticles& if_false) {
  return {select(mask, if_true.x, if_false.x), select(mask, if_true.v, if_false.v)};
}

// Copies the input state of the pinned particles among the lanes at `index` to the output state.
HWY_INLINE void restore_pinned_particles(const IntegrationStage& stage, size_t index) {
  const SimdMask pinned = load(stage.free_mask + index) == hn::Zero(float_tag);
  if (hn::AllFalse(float_tag, pinned)) return;
  store_state(select(pinned, load_state(stage.input_state + index, stage.stride),
                     load_state(stage.output_state + index, stage.stride)),
              stage.output_state + index, stage.stride);
}

inline constexpr size_t vectors_per_tile = tile_size / lane_count;
using TileForces = std::array<SimdVec3, vectors_per_tile>;

// Resolves the collisions of the output state of the tile at slot `first`.
template <class Shape>
HWY_INLINE void collide_tile(const IntegrationStage& stage, size_t first, Shape shape,
                             mat4 shape_to_world) {
  for (size_t index = first; index < first + tile_size; index += lane_count) {
    float* state = stage.output_state + index;
    if (!may_collide(load(state, stage.stride), shape, shape_to_world)) continue;
    const SimdParticles before = load_state(state, stage.stride);
    SimdParticles after = before;
    collide(after, shape, shape_to_world, stage.velocity_retention);
    if (stage.collision_mask != nullptr) {
      after = select(load(stage.collision_mask + index) == hn::Zero(float_tag), before, after);
    }
    store_state(after, state, stage.stride);
  }
}

// Writes the output state of the tile at slot `first`. Each step is a short loop, whose constants
// fit in registers.
HWY_INLINE void integrate_tile(const IntegrationStage& stage, size_t first,
                               const TileForces& forces) {
  for (size_t i = 0; i < vectors_per_tile; ++i) {
    const size_t index = first + i * lane_count;
    const SimdParticles current = load_state(stage.input_state + index, stage.stride);
    const SimdVec3 acceleration = compute_acceleration(stage, index, current.v, forces[i]);
    store_state(stage.initial_state == nullptr
                    ? integrate_euler(current, acceleration, stage.time_step)
                    : integrate_runge_kutta_stage(stage, index, {current.v, acceleration}),
                stage.output_state + index, stage.stride);
  }
  for_each_collider(stage, [&](auto shape, const mat4& shape_to_world) ANIMATE_SIMD_LAMBDA {
    collide_tile(stage, first, shape, shape_to_world);
  });
  for (size_t index = first; index < first + tile_size; index += lane_count) {
    restore_pinned_particles(stage, index);
  }
}

}  // namespace animate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
