#include "core/physics/mass_spring/stability.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>

namespace animate {

double estimate_stable_substep_count(const MassSpringSystem& system, double strain) {
  const SimulationSettings& settings = system.settings;
  struct SpringTotals {
    double stiffness = 0;
    double damping = 0;
    double min_relaxation_time = std::numeric_limits<double>::infinity();  // kd / ks
  };
  std::vector<SpringTotals> particle_totals(system.positions.size());
  for (const Spring& spring : system.springs) {
    for (const int endpoint : {spring.a, spring.b}) {
      SpringTotals& totals = particle_totals[endpoint];
      totals.stiffness += spring.stiffness;
      totals.damping += spring.damping;
      if (spring.stiffness <= 0) continue;
      totals.min_relaxation_time =
          std::min(totals.min_relaxation_time, double{spring.damping} / spring.stiffness);
    }
  }
  // Both Euler methods add energy to every mode, which damping must dissipate.
  const bool is_energy_increasing =
      settings.integrator == Integrator::euler || settings.integrator == Integrator::forward_euler;
  constexpr double max_growth_rate = 0.2;  // per second

  double steps_per_second = 0;
  for (size_t particle = 0; particle < particle_totals.size(); ++particle) {
    if (system.pinned[particle] != 0) continue;
    const SpringTotals& totals = particle_totals[particle];
    const double mass = system.masses[particle];
    // Gershgorin bounds on the maximum angular frequency and decay rate.
    const double frequency_squared = 2 * totals.stiffness / mass;
    const double decay_rate = (2 * totals.damping + settings.drag) / mass;
    steps_per_second = std::max({steps_per_second, std::sqrt(frequency_squared), decay_rate / 1.8});
    if (!is_energy_increasing || frequency_squared <= 0) continue;
    const double max_time_step = (settings.drag / mass + max_growth_rate) / frequency_squared;
    steps_per_second =
        std::max({steps_per_second, 1 / (0.9 * totals.min_relaxation_time + max_time_step),
                  strain / max_time_step});
  }
  return std::max(1.0, std::ceil(steps_per_second * settings.frame_duration));
}

std::string format_stability_hint(const MassSpringSystem& system) {
  const double substep_count =
      std::max(estimate_stable_substep_count(system, 0), 2.0 * system.settings.substep_count);
  return std::format(
      "raise \"simsteps\" from {} to about {:.0f}, or lower \"dt\" or the springs' \"ks\" and "
      "\"kd\"",
      system.settings.substep_count, substep_count);
}

DivergenceDetector::DivergenceDetector(const MassSpringSystem& system) : system_(system) {
  const Aabb bounds = compute_bounds(system.positions);
  origin_ = bounds.center();
  initial_size_ = length(dvec3(bounds.size()));
  for (const Spring& spring : system.springs) {
    initial_size_ = std::max(initial_size_, double{spring.rest_length});
  }
  double min_mass = std::numeric_limits<double>::infinity();
  for (size_t particle = 0; particle < system.positions.size(); ++particle) {
    max_initial_speed_ = std::max(max_initial_speed_, length(dvec3(system.velocities[particle])));
    if (system.pinned[particle] == 0) {
      min_mass = std::min(min_mass, double{system.masses[particle]});
    }
  }
  max_acceleration_ =
      length(dvec3(system.settings.gravity)) + std::abs(system.settings.wind.intensity) / min_mass;
}

bool DivergenceDetector::has_diverged(std::span<const vec3> positions,
                                      std::span<const StaticCollider> colliders) {
  for (const StaticCollider& collider : colliders) {
    const double collider_distance =
        distance(dvec3(collider.rigid_transform[3]), origin_) + collider.bounding_radius;
    max_collider_distance_ = std::max(max_collider_distance_, collider_distance);
  }
  // An upper bound on the displacement due to initial velocity, external forces and colliders.
  const double time = ++frame_count_ * double{system_.settings.frame_duration};
  const double max_displacement =
      max_initial_speed_ * time + max_acceleration_ * time * time / 2 + max_collider_distance_;
  const double max_spring_length = 10 * initial_size_ + 3 * max_displacement;

  // Beyond this, squared lengths overflow.
  constexpr float max_coordinate = 1e18F;
  const vec3 origin(origin_);
  const auto early_exit_radius =
      static_cast<float>(std::min<double>(max_spring_length / 4, max_coordinate));
  const auto are_all_within = [&](float radius) {
    return std::ranges::all_of(positions, [&](vec3 position) {
      return all(lessThanEqual(abs(position - origin), vec3(radius)));
    });
  };
  if (are_all_within(early_exit_radius)) return false;
  if (!are_all_within(max_coordinate)) return true;
  return std::ranges::any_of(system_.springs, [&](const Spring& spring) {
    return distance(dvec3(positions[spring.a]), dvec3(positions[spring.b])) > max_spring_length;
  });
}

}  // namespace animate
