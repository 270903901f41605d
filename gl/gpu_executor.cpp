#include "gl/gpu_executor.hpp"

namespace animate::gl {

GpuExecutor::GpuExecutor(std::unique_ptr<Context> context, SerialExecutor& context_thread)
    : context_thread_(context_thread), context_(std::move(context)), current_context_(*context_) {}

AsyncReadback& GpuExecutor::acquire_readback() {
  if (idle_readbacks_.empty()) return readbacks_.emplace_back();
  AsyncReadback& readback = *idle_readbacks_.back();
  idle_readbacks_.pop_back();
  return readback;
}

// Each step is a separate task, so that other tiles are submitted to the GPU between them.
void GpuExecutor::render_tile(const TileTask& task, RenderTargets& targets) {
  AsyncReadback* readback = nullptr;
  const auto submit_commands = [&] {
    pass_executor_.render_tile(task);
    readback = &acquire_readback();
    readback->begin_readback(task);
  };
  const auto map_pixels = [&] { return readback->map_pixels(); };
  const auto release_readback = [&] {
    readback->unmap_pixels();
    idle_readbacks_.push_back(readback);
  };
  context_thread_.submit(submit_commands).get();
  resolve_tile(task, context_thread_.submit(map_pixels).get(), targets);
  context_thread_.submit(release_readback).get();
}

}  // namespace animate::gl
