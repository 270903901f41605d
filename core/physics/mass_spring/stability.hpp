#pragma once

#include <span>
#include <string>

#include "core/physics/mass_spring/mass_spring_system.hpp"
#include "core/physics/mass_spring/static_collider.hpp"

namespace animate {

// The substeps per frame that keep the highest-frequency mode stable, with a safety margin.
// `strain` is the relative extension of the springs whose transverse modes are undamped.
double estimate_stable_substep_count(const MassSpringSystem& system, double strain);

// The scene keys to change when `system` diverges, as a clause of an error message.
std::string format_stability_hint(const MassSpringSystem& system);

// Detects divergence before overflow: a spring is longer than external forces can explain. `system`
// must outlive the detector.
class DivergenceDetector {
 public:
  explicit DivergenceDetector(const MassSpringSystem& system);

  // Must be called once per frame, in order.
  bool has_diverged(std::span<const vec3> positions, std::span<const StaticCollider> colliders);

 private:
  const MassSpringSystem& system_;
  dvec3 origin_;
  double initial_size_ = 0;
  double max_initial_speed_ = 0;
  double max_acceleration_ = 0;
  double max_collider_distance_ = 0;
  int frame_count_ = 0;
};

}  // namespace animate
