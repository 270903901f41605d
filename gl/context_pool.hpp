#pragma once

#include "core/base/object_pool.hpp"
#include "gl/device.hpp"
#include "gl/tile_task.hpp"

namespace animate::gl {

// Renders on a software device, which rasterizes on the calling thread, with one context per
// concurrent caller.
class ContextPool {
 public:
  ContextPool(Device& device, bool enables_cpu_culling);
  ~ContextPool();

  // Thread-safe.
  void render_tile(const TileTask& task, RenderTargets& targets);

 private:
  struct PooledContext;

  Device& device_;
  bool enables_cpu_culling_;
  ObjectPool<PooledContext> contexts_;
};

}  // namespace animate::gl
