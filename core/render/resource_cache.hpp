#pragma once

#include <map>
#include <memory>
#include <mutex>

namespace animate {

// Resources that are derived from shared, immutable data. Thread-safe; each is constructed once.
template <class Source, class Resource>
class ResourceCache {
 public:
  // `variant` distinguishes several resources of one source. A new resource is constructed from
  // the source and `arguments`.
  template <class... Arguments>
  const std::shared_ptr<const Resource>& get_or_create(const std::shared_ptr<const Source>& source,
                                                       int variant, const Arguments&... arguments) {
    std::unique_lock lock(mutex_);
    Entry& entry = entries_[{source.get(), variant}];
    if (entry.source.expired()) {
      entry.source = source;
      entry.resource.reset();
    }
    lock.unlock();
    const std::lock_guard construction_lock(entry.mutex);
    if (!entry.resource) entry.resource = std::make_shared<Resource>(*source, arguments...);
    return entry.resource;
  }

  // Destroys the resources whose source has been destroyed.
  void evict_expired() {
    const std::lock_guard lock(mutex_);
    std::erase_if(entries_, [](const auto& item) { return item.second.source.expired(); });
  }

 private:
  struct Entry {
    std::weak_ptr<const Source> source;
    std::mutex mutex;
    std::shared_ptr<const Resource> resource;
  };
  std::mutex mutex_;
  std::map<std::pair<const Source*, int>, Entry> entries_;
};

}  // namespace animate
