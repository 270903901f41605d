#pragma once

#include <condition_variable>
#include <future>
#include <mutex>
#include <queue>
#include <thread>

namespace animate::gl {

// Runs tasks on one thread in FIFO order. Destruction waits for the queued ones.
class SerialExecutor {
 public:
  SerialExecutor();

  // The future holds the function's result or exception.
  template <class Function>
  auto submit(Function function) {
    std::packaged_task<decltype(function())()> task(std::move(function));
    auto result = task.get_future();
    enqueue(std::packaged_task<void()>(std::move(task)));
    return result;
  }

 private:
  void enqueue(std::packaged_task<void()> task);
  void run_worker_loop(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any task_available_;
  std::queue<std::packaged_task<void()>> tasks_;
  std::jthread thread_;
};

}  // namespace animate::gl
