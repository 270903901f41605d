#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>

namespace animate {

// Thread-safe memoization with one lock per key, so that different keys are computed in parallel.
// Returned references stay valid for the lifetime of the cache.
template <class Key, class Value>
class ConcurrentMemoCache {
 public:
  const Value& get(const Key& key, std::function_ref<Value()> compute_value) {
    std::unique_lock map_lock(mutex_);
    Entry& entry = entries_[key];
    map_lock.unlock();
    const std::scoped_lock entry_lock(entry.mutex);
    if (!entry.value) entry.value = compute_value();
    return *entry.value;
  }

 private:
  struct Entry {
    std::mutex mutex;
    std::optional<Value> value;
  };
  std::mutex mutex_;
  std::map<Key, Entry> entries_;
};

}  // namespace animate
