#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <string_view>

namespace animate {

class Stopwatch {
 public:
  double get_elapsed_seconds() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

// Seconds by stage, summed over threads.
struct StageTimings {
  enum Stage { load, simulate, pose, draw, encode, write, compare };
  static constexpr std::array<std::string_view, 7> names{"load",   "simulate", "pose",   "draw",
                                                         "encode", "write",    "compare"};

  std::array<std::atomic<double>, names.size()> seconds{};

  template <class Function>
  auto measure_stage(Stage stage, const Function& function) {
    struct Timer {
      std::atomic<double>& total;
      Stopwatch stopwatch;
      ~Timer() { total += stopwatch.get_elapsed_seconds(); }
    } const timer{seconds[stage]};
    return function();
  }
};

}  // namespace animate
