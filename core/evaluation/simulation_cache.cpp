#include "core/evaluation/simulation_cache.hpp"

#include <algorithm>

namespace animate {

bool has_simulation(const Scene& scene) {
  return std::ranges::any_of(scene.objects,
                             [](const SceneObject& object) { return object.body != nullptr; });
}

SimulationCache::SimulationCache(const Scene& scene) {
  if (!has_simulation(scene)) return;
  scene_ = scene;
  constexpr size_t max_byte_count = size_t{512} << 20;
  size_t state_byte_count = sizeof(SimulationState);
  SimulationState& initial_state = states_.emplace_back();
  for (const SceneObject& object : scene.objects) {
    if (!object.body) continue;
    initial_state.particle_positions.push_back(object.body->positions);
    state_byte_count += sizeof(std::vector<vec3>) + std::span(object.body->positions).size_bytes();
  }
  max_state_count_ = max_byte_count / state_byte_count;
}

SimulationState SimulationCache::advance_to_frame(int frame, bool should_record) {
  if (scene_.objects.empty()) return {frame};
  std::unique_lock lock(mutex_);
  if (frame < std::ssize(states_)) return states_[frame];
  std::unique_ptr<SceneSimulator> simulator;
  if (simulator_frame_ <= frame) simulator = std::move(simulator_);
  simulated_frame_count_ += frame - (simulator ? simulator_frame_ : 0);
  const size_t first_unrecorded = states_.size();
  const bool can_record = should_record && (!simulator || simulator_frame_ < std::ssize(states_));
  // The solvers run parallel tasks, during which this thread may enter this function again.
  lock.unlock();

  if (!simulator) simulator = std::make_unique<SceneSimulator>(scene_);
  std::vector<SimulationState> recorded;
  const size_t record_end = can_record ? std::min<size_t>(frame + 1, max_state_count_) : 0;
  for (size_t index = first_unrecorded; index < record_end; ++index) {
    recorded.push_back(simulator->simulate_to_frame(static_cast<int>(index)));
  }
  SimulationState state = simulator->simulate_to_frame(frame);

  lock.lock();
  if (states_.size() == first_unrecorded) states_.append_range(recorded | std::views::as_rvalue);
  simulator_ = std::move(simulator);
  simulator_frame_ = frame;
  return state;
}

int64_t SimulationCache::get_simulated_frame_count() const {
  const std::lock_guard lock(mutex_);
  return simulated_frame_count_;
}

}  // namespace animate
