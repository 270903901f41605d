#include "cli/progress.hpp"

#include <unistd.h>
#include <format>

#include <cmath>
#include <tuple>

namespace animate::cli {
namespace {

constexpr size_t bar_width = 28;
constexpr std::string_view clear_line = "\r\x1b[K";

void write_stderr(const std::string& text) {
  std::ignore = std::fputs(text.c_str(), stderr);
}

}  // namespace

ProgressReporter::ProgressReporter(size_t total_count, bool is_silent)
    : total_count_(total_count),
      is_silent_(is_silent),
      is_terminal_(::isatty(STDERR_FILENO) != 0),
      next_update_time_(is_terminal_ ? 0 : 2) {}

ProgressReporter::~ProgressReporter() {
  if (has_bar_) write_stderr(std::string(clear_line));
}

void ProgressReporter::increment_completed() {
  const std::lock_guard lock(mutex_);
  ++completed_count_;
  const double now = stopwatch_.get_elapsed_seconds();
  if (is_silent_ || now < next_update_time_) return;
  const double rate = static_cast<double>(completed_count_) / now;
  const auto remaining_seconds =
      std::lround(static_cast<double>(total_count_ - completed_count_) / rate);
  const std::string status =
      std::format("{}/{} frames, {:.1f} frames/s, {}:{:02} left", completed_count_, total_count_,
                  rate, remaining_seconds / 60, remaining_seconds % 60);
  if (is_terminal_) {
    write_stderr(std::format(std::dynamic_format("{}[{:<{}}] {}"), clear_line,
                             std::string(bar_width * completed_count_ / total_count_, '#'),
                             bar_width, status));
    has_bar_ = true;
  } else {
    write_stderr(status + '\n');
  }
  // About ten lines in a log, however long the run.
  next_update_time_ =
      now + (is_terminal_ ? 0.1 : std::max(5.0, static_cast<double>(total_count_) / rate / 10));
}

}  // namespace animate::cli
