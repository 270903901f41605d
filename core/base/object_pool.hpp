#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace animate {

// Idle objects that are expensive to create. Thread-safe.
template <class Object>
class ObjectPool {
 public:
  // Null if none is idle. Prefers the one that this thread released, which its core still caches.
  std::unique_ptr<Object> acquire_object() {
    const std::lock_guard lock(mutex_);
    if (entries_.empty()) return nullptr;
    const auto selected = std::ranges::find(entries_.begin(), entries_.end() - 1,
                                            std::this_thread::get_id(), &Entry::thread_id);
    std::unique_ptr<Object> object = std::move(selected->object);
    entries_.erase(selected);
    return object;
  }

  void release_object(std::unique_ptr<Object> object) {
    const std::lock_guard lock(mutex_);
    entries_.emplace_back(std::move(object), std::this_thread::get_id());
  }

 private:
  struct Entry {
    std::unique_ptr<Object> object;
    std::thread::id thread_id;
  };
  std::mutex mutex_;
  std::vector<Entry> entries_;
};

}  // namespace animate
