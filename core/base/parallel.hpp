#pragma once

#include <cstddef>
#include <functional>

namespace animate {

int get_thread_count();

// Calls body(begin, end) over [0, count) in chunks of about `grain_size`. The calling thread runs
// no unrelated task while it waits, so it may hold a lock or an OpenGL context.
void parallel_for_range(size_t count, size_t grain_size,
                        std::function_ref<void(size_t, size_t)> body);

// Calls body(index) for a few long-running tasks. Rethrows the exception with the lowest index.
void parallel_for_tasks(size_t count, std::function_ref<void(size_t)> body);

// Calls body(phase, partition) for every partition, with a spin barrier between phases, which may
// last only microseconds. Idle threads steal partitions, so progress never depends on a worker
// being available. `body` must not throw.
void parallel_for_with_barrier(int phase_count, int partition_count,
                               std::function_ref<void(int, int)> body);

}  // namespace animate
