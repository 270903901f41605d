#pragma once

#include <atomic>
#include <map>

#include "core/evaluation/scene_simulator.hpp"
#include "core/grading/concurrent_memo_cache.hpp"

namespace animate {

// The simulation states that the graded frames of one scene share. Run 0 is the scene as written;
// runs 1 to perturbed_run_count are simulated on first use. Thread-safe.
class CaseSimulation {
 public:
  // Throws InputError if run 0 diverges by a graded frame. The scene must outlive the object.
  CaseSimulation(const Scene& scene, std::span<const int> graded_frames);

  bool has_bodies() const { return !unperturbed_states_.at(0).particle_positions.empty(); }

  // Returns the frames of run 0 around a graded frame, by increasing distance from it.
  std::vector<int> list_nearby_frames(int frame) const;
  // Returns, in increasing order, the frames up to `last_frame` at which every run is retained.
  std::vector<int> list_sampled_frames(int last_frame) const;
  // Returns the perturbed runs that have not diverged by `frame`, a graded or sampled frame.
  std::vector<int> list_perturbed_runs(int frame);

  const SimulationState& get_state(int run_index, int frame);

 private:
  using StatesByFrame = std::map<int, SimulationState>;
  const StatesByFrame& get_perturbed_run(int run_index);

  const Scene& scene_;
  std::vector<int> sampled_frames_;
  StatesByFrame unperturbed_states_;
  ConcurrentMemoCache<int, StatesByFrame> perturbed_runs_;
  std::atomic<int> claimed_run_count_ = 0;  // can exceed perturbed_run_count
};

}  // namespace animate
