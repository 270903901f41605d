#pragma once

#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>

namespace animate {

// Thread-safe memoization that evicts the least recently used values beyond a total size. Different
// keys are computed in parallel; `get_size` returns a value's size in bytes.
template <class Key, class Value, auto get_size>
class LruCache {
 public:
  explicit LruCache(size_t capacity) : capacity_(capacity) {}

  std::shared_ptr<const Value> get(const Key& key, std::function_ref<Value()> compute_value) {
    const std::shared_ptr<Entry> entry = find_or_insert(key);
    const std::scoped_lock entry_lock(entry->mutex);
    if (!entry->value) {
      entry->value = std::make_shared<const Value>(compute_value());
      add_size_and_evict(key, *entry);
    }
    return entry->value;
  }

 private:
  struct Entry {
    std::mutex mutex;  // guards `value`; the cache's mutex guards the other members
    std::shared_ptr<const Value> value;
    size_t size = 0;  // 0 until the value is computed
    std::list<Key>::iterator position;
  };

  std::shared_ptr<Entry> find_or_insert(const Key& key) {
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<Entry>& entry = entries_[key];
    if (!entry) entry = std::make_shared<Entry>();
    if (entry->size > 0) keys_by_age_.splice(keys_by_age_.end(), keys_by_age_, entry->position);
    return entry;
  }

  void add_size_and_evict(const Key& key, Entry& entry) {
    const std::scoped_lock lock(mutex_);
    entry.size = sizeof(Entry) + std::invoke(get_size, *entry.value);
    entry.position = keys_by_age_.insert(keys_by_age_.end(), key);
    total_size_ += entry.size;
    while (total_size_ > capacity_ && keys_by_age_.size() > 1) {
      total_size_ -= entries_.extract(keys_by_age_.front()).mapped()->size;
      keys_by_age_.pop_front();
    }
  }

  size_t capacity_;
  size_t total_size_ = 0;
  std::mutex mutex_;
  std::map<Key, std::shared_ptr<Entry>> entries_;
  std::list<Key> keys_by_age_;  // of the computed entries, oldest first
};

}  // namespace animate
