#include "core/base/parallel.hpp"

#include <hwy/cache_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <exception>
#include <functional>
#include <thread>
#include <vector>

namespace animate {
namespace {

// Padded to avoid false sharing, because other cores poll it.
struct alignas(128) PaddedAtomicCounter {
  std::atomic<int64_t> value{0};
};

void spin_wait_until(const PaddedAtomicCounter& counter, int64_t target) {
  constexpr int max_spin_count = 200;
  for (int spin_count = 0; counter.value.load(std::memory_order_acquire) < target; ++spin_count) {
    if (spin_count < max_spin_count) {
      hwy::Pause();
    } else {
      std::this_thread::yield();
    }
  }
}

}  // namespace

int get_thread_count() {
  return tbb::this_task_arena::max_concurrency();
}

void parallel_for_range(size_t count, size_t grain_size,
                        std::function_ref<void(size_t, size_t)> body) {
  if (count <= grain_size) return body(0, count);
  // An inherited context would end the loop early, without an error, when an outer task throws.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(
        tbb::blocked_range<size_t>(0, count, grain_size),
        [&](const auto& range) { body(range.begin(), range.end()); }, context);
  });
}

void parallel_for_tasks(size_t count, std::function_ref<void(size_t)> body) {
  std::vector<std::exception_ptr> errors(count);
  std::atomic<size_t> next_task_index = 0;
  // Tasks start in index order, so every task before a failed one also runs.
  parallel_for_range(std::min<size_t>(count, get_thread_count()), 1, [&](size_t, size_t) {
    for (size_t task_index = next_task_index++; task_index < count;
         task_index = next_task_index++) {
      try {
        body(task_index);
      } catch (...) {
        errors[task_index] = std::current_exception();
        next_task_index = count;
      }
    }
  });
  for (const auto& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

void parallel_for_with_barrier(int phase_count, int partition_count,
                               std::function_ref<void(int, int)> body) {
  std::vector<PaddedAtomicCounter> next_phases(partition_count);
  PaddedAtomicCounter completed_count;
  // Each thread claims its preferred partition first, for cache affinity, then steals the others.
  parallel_for_range(partition_count, 1, [&](size_t preferred_partition, size_t) {
    while (true) {
      const int64_t phase = completed_count.value.load(std::memory_order_acquire) / partition_count;
      if (phase >= phase_count) return;
      for (int offset = 0; offset < partition_count; ++offset) {
        const int partition = (static_cast<int>(preferred_partition) + offset) % partition_count;
        int64_t expected = phase;
        auto& next_phase = next_phases[partition].value;
        if (next_phase.load() != phase ||
            !next_phase.compare_exchange_strong(expected, phase + 1)) {
          continue;
        }
        body(static_cast<int>(phase), partition);
        completed_count.value.fetch_add(1, std::memory_order_acq_rel);
      }
      spin_wait_until(completed_count, (phase + 1) * partition_count);
    }
  });
}

}  // namespace animate
