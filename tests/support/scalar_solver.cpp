#include "tests/support/scalar_solver.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "core/physics/mass_spring/static_collider.hpp"

namespace animate {
namespace {

template <class Real, bool is_fused>
class ScalarSolver final : public Solver {
 public:
  ScalarSolver(const MassSpringSystem& body, size_t body_index, unsigned seed)
      : body_(body),
        body_index_(body_index),
        state_{{body.positions.begin(), body.positions.end()},
               {body.velocities.begin(), body.velocities.end()}} {
    std::ranges::shuffle(body_.springs, std::mt19937(seed));
  }

  std::span<const size_t> get_body_indices() const override { return {&body_index_, 1}; }
  std::span<const vec3> get_positions(size_t /*body_index*/) const override {
    return body_.positions;
  }

  std::expected<void, Divergence> advance_frame(const SolverInput& input) override {
    const auto colliders = make_static_colliders(input.colliders, body_index_);
    for (const PinTarget& target : input.pin_targets[body_index_]) {
      state_.x[target.particle_index] = target.position;
    }
    const int substep_count = body_.settings.substep_count;
    for (int substep = 0; substep < substep_count; ++substep) {
      integrate(frame_ + 1.0 * substep / substep_count);
      for (size_t i = 0; i + body_.non_colliding_particle_count < state_.x.size(); ++i) {
        if (body_.pinned[i] != 0) continue;
        for (const StaticCollider& collider : colliders) {
          collide(collider, state_.x[i], state_.v[i]);
        }
      }
    }
    ++frame_;
    body_.positions.assign(state_.x.begin(), state_.x.end());
    return {};
  }

 private:
  using Vector = glm::vec<3, Real>;
  struct State {
    std::vector<Vector> x, v;
  };

  static Real multiply_add(Real a, Real b, Real c) {
    return is_fused ? std::fma(a, b, c) : a * b + c;
  }
  static Vector multiply_add(Vector a, Real b, Vector c) {
    return {multiply_add(a.x, b, c.x), multiply_add(a.y, b, c.y), multiply_add(a.z, b, c.z)};
  }
  static Real compute_dot(Vector a, Vector b) {
    return multiply_add(a.x, b.x, multiply_add(a.y, b.y, a.z * b.z));
  }

  void compute_accelerations(const State& state, double frame) {
    const SimulationSettings& settings = body_.settings;
    const Wind& wind = settings.wind;
    const double angle = wind.oscillation_amplitude * std::sin(2 * pi * frame / wind.period);
    const Vector wind_force = glm::angleAxis(angle, normalize(dvec3(wind.axis))) *
                              dvec3(normalize_or_zero(wind.direction) * wind.intensity);
    accelerations_.resize(state.x.size());
    for (size_t i = 0; i < state.x.size(); ++i) {
      accelerations_[i] = multiply_add(state.v[i], -settings.drag, wind_force);
    }
    for (const Spring& spring : body_.springs) {
      const Vector offset = state.x[spring.b] - state.x[spring.a];
      const Real length = std::sqrt(compute_dot(offset, offset));
      if (length == 0) continue;
      const Real inverse_length = 1 / length;
      const Real speed =
          compute_dot(state.v[spring.b] - state.v[spring.a], offset) * inverse_length;
      const Real factor = inverse_length * multiply_add(length - spring.rest_length,
                                                        spring.stiffness, speed * spring.damping);
      accelerations_[spring.a] = multiply_add(offset, factor, accelerations_[spring.a]);
      accelerations_[spring.b] = multiply_add(offset, -factor, accelerations_[spring.b]);
    }
    for (size_t i = 0; i < state.x.size(); ++i) {
      accelerations_[i] = accelerations_[i] / Real{body_.masses[i]} + Vector(settings.gravity);
    }
  }

  void integrate(double frame) {
    const SimulationSettings& settings = body_.settings;
    const Real h = Real{settings.frame_duration} / static_cast<Real>(settings.substep_count);
    if (settings.integrator == Integrator::euler) {
      compute_accelerations(state_, frame);
      for (size_t i = 0; i < state_.x.size(); ++i) {
        if (body_.pinned[i] != 0) continue;
        const Vector mean_velocity = multiply_add(accelerations_[i], h / 2, state_.v[i]);
        state_.x[i] = multiply_add(mean_velocity, h, state_.x[i]);
        state_.v[i] = multiply_add(accelerations_[i], h, state_.v[i]);
      }
      return;
    }
    const ButcherTableau& tableau = get_tableau(settings.integrator);
    const State initial = state_;
    State stage = state_;
    for (int index = 0; index < tableau.stage_count; ++index) {
      compute_accelerations(stage, frame + 1.0 * tableau.nodes[index] / settings.substep_count);
      const Real next_step = index + 1 < tableau.stage_count ? h * tableau.nodes[index + 1] : 0;
      for (size_t i = 0; i < state_.x.size(); ++i) {
        if (body_.pinned[i] != 0) continue;
        state_.x[i] = multiply_add(stage.v[i], h * tableau.weights[index], state_.x[i]);
        state_.v[i] = multiply_add(accelerations_[i], h * tableau.weights[index], state_.v[i]);
        stage.x[i] = multiply_add(stage.v[i], next_step, initial.x[i]);
        stage.v[i] = multiply_add(accelerations_[i], next_step, initial.v[i]);
      }
    }
  }

  void collide(const StaticCollider& collider, Vector& x, Vector& v) const {
    const Vector origin(collider.rigid_transform[3]);
    const Vector offset = x - origin;
    Vector normal(collider.rigid_transform[2]);
    if (const auto* quad = std::get_if<QuadShape>(&collider.shape)) {
      const Real height = compute_dot(offset, normal);
      const auto is_within_extent = [&](int axis) {
        return std::abs(compute_dot(offset, Vector(collider.rigid_transform[axis]))) <
               quad->half_extents[axis];
      };
      if (height >= 0 || !is_within_extent(0) || !is_within_extent(1)) return;
      x = multiply_add(normal, -height, x);
    } else {
      const Real radius = std::get<SphereShape>(collider.shape).radius;
      const Real distance = std::sqrt(compute_dot(offset, offset));
      if (distance >= radius) return;
      normal = offset / distance;
      x = multiply_add(normal, radius, origin);
    }
    const Vector normal_velocity = normal * compute_dot(normal, v);
    const vec2 loss = body_.settings.bounce_loss;
    v = multiply_add(v - normal_velocity, Real{1} - loss[0], normal_velocity * (loss[1] - Real{1}));
  }

  MassSpringSystem body_;
  size_t body_index_;
  State state_;
  std::vector<Vector> accelerations_;
  int frame_ = 0;
};

}  // namespace

SceneSimulator make_scalar_simulator(const Scene& scene, Arithmetic arithmetic, unsigned seed) {
  return SceneSimulator(scene, [&](std::span<const MassSpringSystem* const> bodies) {
    std::vector<std::unique_ptr<Solver>> solvers;
    for (size_t i = 0; i < bodies.size(); ++i) {
      if (arithmetic == Arithmetic::float32) {
        solvers.push_back(std::make_unique<ScalarSolver<float, false>>(*bodies[i], i, seed));
      } else if (arithmetic == Arithmetic::float32_fma) {
        solvers.push_back(std::make_unique<ScalarSolver<float, true>>(*bodies[i], i, seed));
      } else {
        solvers.push_back(std::make_unique<ScalarSolver<double, false>>(*bodies[i], i, seed));
      }
    }
    return solvers;
  });
}

}  // namespace animate
