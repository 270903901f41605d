#pragma once

#include <optional>

#include "core/base/files.hpp"

namespace animate {

// The memory budget of one thread: its stack, its allocator arena, its OpenGL context and its
// frames in flight.
inline constexpr size_t memory_bytes_per_thread = 256'000'000;

// The smallest CPU quota of this process's cgroup and its ancestors, v1 or v2, rounded up to whole
// CPUs. Absent if there is none. `root_directory` contains `proc` and the cgroup mount points.
std::optional<int> read_cgroup_cpu_limit(const Path& root_directory = "/");

// The number of threads that fit in RLIMIT_DATA and RLIMIT_AS: from 1 to limits::max_thread_count.
int get_memory_limited_thread_count();

}  // namespace animate
