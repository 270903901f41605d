#include "gl/context_pool.hpp"

#include <tuple>

#include "core/base/error.hpp"
#include "gl/pass_executor.hpp"
#include "gl/readback.hpp"

namespace animate::gl {

struct ContextPool::PooledContext {
  std::unique_ptr<Context> context;
  std::unique_ptr<PassExecutor> pass_executor;
  std::vector<std::byte> samples;

  ~PooledContext() {
    try {
      const ScopedCurrentContext current(*context);
      pass_executor.reset();
    } catch (const EnvironmentError&) {
      // The context has been lost, and its objects with it.
      std::ignore = pass_executor.release();
    }
  }
};

ContextPool::ContextPool(Device& device, bool enables_cpu_culling)
    : device_(device), enables_cpu_culling_(enables_cpu_culling) {}

ContextPool::~ContextPool() = default;

void ContextPool::render_tile(const TileTask& task, RenderTargets& targets) {
  std::unique_ptr<PooledContext> pooled = contexts_.acquire_object();
  if (!pooled) pooled = std::make_unique<PooledContext>(device_.create_context());
  {
    const ScopedCurrentContext current(*pooled->context);
    if (!pooled->pass_executor) {
      pooled->pass_executor = std::make_unique<PassExecutor>(enables_cpu_culling_);
    }
    pooled->pass_executor->render_tile(task);
    read_samples(task, pooled->samples);
  }
  resolve_tile(task, pooled->samples.data(), targets);
  contexts_.release_object(std::move(pooled));
}

}  // namespace animate::gl
