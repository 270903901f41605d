#pragma once

#include <optional>

#include "gl/context_pool.hpp"
#include "gl/gpu_executor.hpp"

namespace animate::gl {

// These change the speed, never the image.
enum class ExecutionMode : uint8_t { unoptimized, software, gpu };

class OpenGlRenderer : public Renderer {
 public:
  // Opens the device in the background, so that scenes load meanwhile. `device` is "auto",
  // "software" or an index. By default, the mode follows the kind of device.
  explicit OpenGlRenderer(const std::string& device,
                          std::optional<ExecutionMode> mode = std::nullopt);
  ~OpenGlRenderer() override;

  void execute_plan(const FramePlan& plan, const Rect& scissor, RenderTargets& targets) override;
  std::string get_device_description() override;

 private:
  void open_device(const std::string& device, std::optional<ExecutionMode> requested_mode);

  std::unique_ptr<Device> device_;
  std::unique_ptr<ContextPool> context_pool_;
  std::unique_ptr<GpuExecutor> gpu_executor_;  // instead of the pool
  SerialExecutor context_thread_;
  std::shared_future<void> device_opened_;
};

}  // namespace animate::gl
