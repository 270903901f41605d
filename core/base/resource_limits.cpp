#include "core/base/resource_limits.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <string>
#include <vector>

#include "core/base/limits.hpp"
#include "core/base/strings.hpp"

namespace animate {
namespace {

// Files in /proc have no size, so read_file() cannot read them. Empty if `file` is missing.
std::vector<std::string> read_proc_lines(const Path& file) {
  std::vector<std::string> lines;
  std::ifstream stream(file);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

bool has_cpu_controller(std::string_view comma_separated_names) {
  return std::ranges::contains(split_string(comma_separated_names, ','), std::string_view("cpu"));
}

// Each line of /proc/self/cgroup is "ID:controllers:path". v2 has no controllers there.
Path find_cgroup_path(std::span<const std::string> lines, bool is_v2) {
  for (const std::string& line : lines) {
    const auto fields = split_string(line, ':');
    if (fields.size() >= 3 && (is_v2 ? fields[1].empty() : has_cpu_controller(fields[1]))) {
      return line.substr(fields[0].size() + fields[1].size() + 2);
    }
  }
  return "/";
}

// v1 writes an unlimited quota as -1, and v2 as "max".
std::optional<int> read_cpu_quota(const Path& directory, bool is_v2) {
  int64_t quota = 0;
  int64_t period = 0;
  if (is_v2) {
    std::ifstream(directory / "cpu.max") >> quota >> period;
  } else {
    std::ifstream(directory / "cpu.cfs_quota_us") >> quota;
    std::ifstream(directory / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<int>(std::min((quota - 1) / period + 1, limits::max_thread_count.max_value));
}

}  // namespace

std::optional<int> read_cgroup_cpu_limit(const Path& root_directory) {
  const std::vector<std::string> cgroups = read_proc_lines(root_directory / "proc/self/cgroup");
  std::optional<int> cpu_limit;
  for (const std::string& mount : read_proc_lines(root_directory / "proc/self/mountinfo")) {
    // "ID parent device root mount_point options [tags] - type source super_options"
    const auto fields = split_string(mount, ' ');
    if (fields.size() < 10) continue;
    const std::string_view type = fields[fields.size() - 3];
    const bool is_v2 = type == "cgroup2";
    if (!is_v2 && (type != "cgroup" || !has_cpu_controller(fields.back()))) continue;
    // A container may mount only a subtree. If the cgroup is outside it, only its root is read.
    Path relative_path = find_cgroup_path(cgroups, is_v2).lexically_relative(fields[3]);
    if (std::ranges::contains(relative_path, Path(".."))) relative_path.clear();
    const Path mount_point = root_directory / Path(fields[4]).relative_path();
    for (;; relative_path = relative_path.parent_path()) {
      if (const auto quota = read_cpu_quota(mount_point / relative_path, is_v2)) {
        cpu_limit = std::min(*quota, cpu_limit.value_or(*quota));
      }
      if (relative_path.empty()) break;
    }
  }
  return cpu_limit;
}

int get_memory_limited_thread_count() {
  rlim_t thread_count = limits::max_thread_count.max_value;
  for (const auto resource : {RLIMIT_DATA, RLIMIT_AS}) {
    if (rlimit limit{}; ::getrlimit(resource, &limit) == 0) {
      thread_count = std::clamp<rlim_t>(limit.rlim_cur / memory_bytes_per_thread, 1, thread_count);
    }
  }
  return static_cast<int>(thread_count);
}

}  // namespace animate
