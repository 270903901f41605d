#include "core/physics/solver.hpp"

#include "core/physics/mass_spring/mass_spring_solver.hpp"

namespace animate {

std::vector<std::unique_ptr<Solver>> make_solvers(std::span<const MassSpringSystem* const> bodies) {
  std::vector<std::unique_ptr<Solver>> solvers;
  solvers.reserve(bodies.size());
  // Mass-spring systems do not interact, so each is a group of one.
  for (size_t body_index = 0; body_index < bodies.size(); ++body_index) {
    solvers.push_back(std::make_unique<MassSpringSolver>(*bodies[body_index], body_index));
  }
  return solvers;
}

}  // namespace animate
