#include "core/grading/case_simulation.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/grading/perturbation.hpp"

namespace animate {
namespace {

constexpr int frame_search_radius = 10;  // in frames
// Limits per run on the frames that are sampled besides the graded ones.
constexpr int64_t max_sampled_frame_count = 64;
constexpr int64_t max_sampled_particle_count = 1 << 17;

// Stops at a divergence, which is an error only up to `last_required_frame`.
std::map<int, SimulationState> record_states(SceneSimulator simulator, std::span<const int> frames,
                                             int last_required_frame) {
  std::map<int, SimulationState> states;
  for (const int frame : frames) {
    try {
      states.emplace(frame, simulator.simulate_to_frame(frame));
    } catch (const InputError&) {
      if (frame <= last_required_frame) throw;
      break;
    }
  }
  return states;
}

}  // namespace

CaseSimulation::CaseSimulation(const Scene& scene, std::span<const int> graded_frames)
    : scene_(scene) {
  std::set<int> frames(std::from_range, graded_frames);
  frames.insert(0);
  const int last_frame = *frames.rbegin();
  int64_t particle_count = 0;
  for (const SceneObject& object : scene.objects) {
    particle_count += object.body ? std::ssize(object.body->positions) : 0;
  }
  const int64_t stride = 1 + std::max(last_frame / max_sampled_frame_count,
                                      particle_count * last_frame / max_sampled_particle_count);
  for (int64_t frame = 0; frame < last_frame; frame += stride) {
    frames.insert(static_cast<int>(frame));
  }
  sampled_frames_.assign_range(frames);
  for (const int frame : graded_frames) {
    frames.insert_range(std::views::iota(std::max(0, frame - frame_search_radius),
                                         frame + frame_search_radius + 1));
  }
  unperturbed_states_ =
      record_states(SceneSimulator(scene), std::vector(std::from_range, frames), last_frame);
}

std::vector<int> CaseSimulation::list_nearby_frames(int frame) const {
  std::vector<int> frames;
  for (int offset = 1; offset <= frame_search_radius; ++offset) {
    for (const int nearby_frame : {frame - offset, frame + offset}) {
      if (unperturbed_states_.contains(nearby_frame)) frames.push_back(nearby_frame);
    }
  }
  return frames;
}

std::vector<int> CaseSimulation::list_sampled_frames(int last_frame) const {
  return {sampled_frames_.begin(), std::ranges::upper_bound(sampled_frames_, last_frame)};
}

const CaseSimulation::StatesByFrame& CaseSimulation::get_perturbed_run(int run_index) {
  return perturbed_runs_.get(run_index, [&] {
    return record_states(make_perturbed_simulator(scene_, run_index - 1), sampled_frames_, 0);
  });
}

std::vector<int> CaseSimulation::list_perturbed_runs(int frame) {
  if (!has_bodies()) return {};
  // Concurrent callers claim different runs, instead of waiting for the first caller.
  if (claimed_run_count_ < perturbed_run_count) {
    parallel_for_tasks(perturbed_run_count, [&](size_t /*task_index*/) {
      const int run_index = ++claimed_run_count_;
      if (run_index <= perturbed_run_count) get_perturbed_run(run_index);
    });
  }
  std::vector<int> run_indices;
  for (int run_index = 1; run_index <= perturbed_run_count; ++run_index) {
    if (get_perturbed_run(run_index).contains(frame)) run_indices.push_back(run_index);
  }
  return run_indices;
}

const SimulationState& CaseSimulation::get_state(int run_index, int frame) {
  return (run_index == 0 ? unperturbed_states_ : get_perturbed_run(run_index)).at(frame);
}

}  // namespace animate
