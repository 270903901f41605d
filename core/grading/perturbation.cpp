#include "core/grading/perturbation.hpp"

#include <algorithm>
#include <map>
#include <random>

namespace animate {
namespace {

// Another summation order, or fused multiply-adds, change a force by about this relative error.
constexpr double max_force_error = 0x1p-21;
// In multiples of the largest coordinate. It makes the rounding errors of positions up to this many
// times larger than a program's, so that a few runs bound the deviation of many programs.
constexpr double max_origin_offset = 3;

// In [-1, 1). The standard distributions are not portable between libraries.
double generate_signed_fraction(std::mt19937& random) {
  return static_cast<double>(random()) * 0x1p-31 - 1;
}

// Another unit of length and another origin. The exact solution is invariant under this change,
// but every operation of every substep rounds differently. That reproduces the accumulated bias by
// which float32 deviates from double precision, which perturbing the inputs alone does not.
struct CoordinateChange {
  double scale = 1;
  dvec3 offset{0};

  vec3 transform_position(vec3 position) const { return dvec3(position) * scale + offset; }
  vec3 restore_position(vec3 position) const { return (dvec3(position) - offset) / scale; }
  vec3 transform_vector(vec3 vector) const { return dvec3(vector) * scale; }
  float transform_length(float length) const { return static_cast<float>(length * scale); }

  ColliderPose transform_pose(ColliderPose pose) const {
    pose.rigid_transform[3] = vec4(transform_position(pose.rigid_transform[3]), 1);
    pose.scale = transform_vector(pose.scale);
    return pose;
  }
};

CoordinateChange generate_coordinate_change(std::span<const MassSpringSystem* const> bodies,
                                            std::mt19937& random) {
  float max_coordinate = 0;
  for (const MassSpringSystem* body : bodies) {
    for (const vec3 position : body->positions) {
      max_coordinate = std::max(max_coordinate, max_component(abs(position)));
    }
  }
  CoordinateChange change{.scale = 1.5 + 0.5 * generate_signed_fraction(random)};
  for (int axis = 0; axis < 3; ++axis) {
    change.offset[axis] =
        generate_signed_fraction(random) * max_origin_offset * max_coordinate * change.scale;
  }
  return change;
}

MassSpringSystem perturb_system(MassSpringSystem body, const CoordinateChange& change,
                                std::mt19937& random) {
  for (vec3& position : body.positions) position = change.transform_position(position);
  for (vec3& velocity : body.velocities) velocity = change.transform_vector(velocity);
  body.settings.gravity = change.transform_vector(body.settings.gravity);
  body.settings.wind.intensity = change.transform_length(body.settings.wind.intensity);
  for (Spring& spring : body.springs) {
    spring.rest_length = change.transform_length(spring.rest_length);
    spring.stiffness *= static_cast<float>(1 + max_force_error * generate_signed_fraction(random));
  }
  return body;
}

// Runs a solver in changed coordinates, and presents it in world coordinates.
class TransformedSolver final : public Solver {
 public:
  TransformedSolver(std::shared_ptr<const std::vector<MassSpringSystem>> bodies,
                    std::unique_ptr<Solver> solver, const CoordinateChange& change)
      : bodies_(std::move(bodies)), solver_(std::move(solver)), change_(change) {
    restore_positions();
  }

  std::span<const size_t> get_body_indices() const override { return solver_->get_body_indices(); }
  std::span<const vec3> get_positions(size_t body_index) const override {
    return positions_.at(body_index);
  }

  std::expected<void, Divergence> advance_frame(const SolverInput& input) override {
    std::vector<Collider> colliders(std::from_range, input.colliders);
    for (Collider& collider : colliders) {
      collider.previous_pose = change_.transform_pose(collider.previous_pose);
      collider.pose = change_.transform_pose(collider.pose);
    }
    // Other solvers are concurrently writing the targets of their own bodies.
    pin_targets_.resize(input.pin_targets.size());
    for (const size_t body_index : get_body_indices()) {
      if (pin_targets_.empty()) break;
      pin_targets_[body_index] = input.pin_targets[body_index];
      for (PinTarget& target : pin_targets_[body_index]) {
        target.position = change_.transform_position(target.position);
      }
    }
    auto result = solver_->advance_frame({colliders, pin_targets_});
    restore_positions();
    return result;
  }

 private:
  void restore_positions() {
    for (const size_t body_index : get_body_indices()) {
      std::vector<vec3>& positions = positions_[body_index];
      positions.assign_range(solver_->get_positions(body_index));
      for (vec3& position : positions) position = change_.restore_position(position);
    }
  }

  std::shared_ptr<const std::vector<MassSpringSystem>> bodies_;  // referenced by solver_
  std::unique_ptr<Solver> solver_;
  CoordinateChange change_;
  std::vector<std::vector<PinTarget>> pin_targets_;
  std::map<size_t, std::vector<vec3>> positions_;  // by body index
};

}  // namespace

SceneSimulator make_perturbed_simulator(const Scene& scene, unsigned seed) {
  return SceneSimulator(scene, [&](std::span<const MassSpringSystem* const> bodies) {
    std::mt19937 random(seed);
    const CoordinateChange change = generate_coordinate_change(bodies, random);
    const auto perturbed_bodies = std::make_shared<std::vector<MassSpringSystem>>();
    perturbed_bodies->reserve(bodies.size());  // keeps the addresses stable
    std::vector<const MassSpringSystem*> addresses;
    addresses.reserve(bodies.size());
    for (const MassSpringSystem* body : bodies) {
      addresses.push_back(&perturbed_bodies->emplace_back(perturb_system(*body, change, random)));
    }
    std::vector<std::unique_ptr<Solver>> solvers = make_solvers(addresses);
    for (std::unique_ptr<Solver>& solver : solvers) {
      solver = std::make_unique<TransformedSolver>(perturbed_bodies, std::move(solver), change);
    }
    return solvers;
  });
}

}  // namespace animate
