#include "gl/renderer.hpp"

#include "core/base/parallel.hpp"

namespace animate::gl {

OpenGlRenderer::OpenGlRenderer(const std::string& device, std::optional<ExecutionMode> mode)
    : device_opened_(context_thread_.submit([this, device, mode] { open_device(device, mode); })) {}

OpenGlRenderer::~OpenGlRenderer() {
  context_thread_.submit([this] { gpu_executor_.reset(); }).wait();
}

void OpenGlRenderer::open_device(const std::string& device,
                                 std::optional<ExecutionMode> requested_mode) {
  device_ = std::make_unique<Device>(device);
  const ExecutionMode mode = requested_mode.value_or(
      device_->get_info().is_software ? ExecutionMode::software : ExecutionMode::gpu);
  if (mode == ExecutionMode::gpu) {
    gpu_executor_ = std::make_unique<GpuExecutor>(device_->create_context(), context_thread_);
  } else {
    context_pool_ = std::make_unique<ContextPool>(*device_, mode == ExecutionMode::software);
  }
}

void OpenGlRenderer::execute_plan(const FramePlan& plan, const Rect& scissor,
                                  RenderTargets& targets) {
  device_opened_.get();
  const std::vector<Tile> tiles = split_into_tiles(plan.make_tile(plan.view), scissor);
  parallel_for_tasks(tiles.size(), [&](size_t index) {
    const TileTask task{plan, tiles[index]};
    gpu_executor_ ? gpu_executor_->render_tile(task, targets)
                  : context_pool_->render_tile(task, targets);
  });
}

std::string OpenGlRenderer::get_device_description() {
  device_opened_.get();
  return device_->get_info().description;
}

}  // namespace animate::gl
