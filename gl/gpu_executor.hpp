#pragma once

#include <deque>

#include "gl/egl.hpp"
#include "gl/pass_executor.hpp"
#include "gl/readback.hpp"
#include "gl/serial_executor.hpp"

namespace animate::gl {

// Renders on a GPU, with one context that stays on one thread: NVIDIA's driver holds a lock for
// tens of milliseconds on each thread's first call. Construct and destroy it on that thread.
class GpuExecutor {
 public:
  GpuExecutor(std::unique_ptr<Context> context, SerialExecutor& context_thread);

  // Thread-safe; it must not be called on the context's thread.
  void render_tile(const TileTask& task, RenderTargets& targets);

 private:
  AsyncReadback& acquire_readback();

  SerialExecutor& context_thread_;
  std::unique_ptr<Context> context_;
  ScopedCurrentContext current_context_;
  PassExecutor pass_executor_{/*enables_cpu_culling=*/false};
  std::deque<AsyncReadback> readbacks_;
  std::vector<AsyncReadback*> idle_readbacks_;
};

}  // namespace animate::gl
