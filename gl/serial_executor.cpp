#include "gl/serial_executor.hpp"

namespace animate::gl {

SerialExecutor::SerialExecutor()
    : thread_([this](const std::stop_token& stop) { run_worker_loop(stop); }) {}

void SerialExecutor::enqueue(std::packaged_task<void()> task) {
  {
    const std::lock_guard lock(mutex_);
    tasks_.push(std::move(task));
  }
  task_available_.notify_one();
}

void SerialExecutor::run_worker_loop(const std::stop_token& stop) {
  while (true) {
    std::unique_lock lock(mutex_);
    if (!task_available_.wait(lock, stop, [this] { return !tasks_.empty(); })) return;
    std::packaged_task<void()> task = std::move(tasks_.front());
    tasks_.pop();
    lock.unlock();
    task();
  }
}

}  // namespace animate::gl
