#pragma once

#include <mutex>

#include "core/pipeline/stage_timings.hpp"

namespace animate::cli {

// On standard error: a bar on a terminal, and an occasional line in a log.
class ProgressReporter {
 public:
  ProgressReporter(size_t total_count, bool is_silent);
  ~ProgressReporter();
  ProgressReporter(const ProgressReporter&) = delete;
  ProgressReporter& operator=(const ProgressReporter&) = delete;

  // Thread-safe.
  void increment_completed();

 private:
  size_t total_count_;
  bool is_silent_;
  bool is_terminal_;
  Stopwatch stopwatch_;
  std::mutex mutex_;
  size_t completed_count_ = 0;
  double next_update_time_;
  bool has_bar_ = false;
};

}  // namespace animate::cli
