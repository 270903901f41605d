#pragma once

#include <mutex>

#include "core/evaluation/scene_simulator.hpp"

namespace animate {

// A simulation whose recorded frames are not simulated again, and which resumes after the last
// frame that it simulated. Thread-safe; frames are cheapest in increasing order.
class SimulationCache {
 public:
  explicit SimulationCache(const Scene& scene);

  // Both throw InputError if the simulation diverges.
  SimulationState simulate_to_frame(int frame) { return advance_to_frame(frame, false); }
  // Also stores the states up to `frame`, within a memory budget.
  SimulationState record_to_frame(int frame) { return advance_to_frame(frame, true); }

  // The number of frames that solvers have advanced, repetitions included.
  int64_t get_simulated_frame_count() const;

 private:
  SimulationState advance_to_frame(int frame, bool should_record);

  Scene scene_;  // empty if nothing is simulated
  size_t max_state_count_ = 0;
  mutable std::mutex mutex_;
  std::vector<SimulationState> states_;        // by frame
  std::unique_ptr<SceneSimulator> simulator_;  // null while a thread advances it
  int simulator_frame_ = 0;
  int64_t simulated_frame_count_ = 0;
};

bool has_simulation(const Scene& scene);

}  // namespace animate
