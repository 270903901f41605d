#include "cli/backend_selection.hpp"

#include <mutex>

#include "core/base/error.hpp"
#include "core/raster/cpu_renderer.hpp"
#include "gl/renderer.hpp"

namespace animate::cli {
namespace {

class FallbackRenderer : public Renderer {
 public:
  explicit FallbackRenderer(std::function<void(std::string_view)> on_fallback)
      : on_fallback_(std::move(on_fallback)) {}

  void execute_plan(const FramePlan& plan, const Rect& scissor, RenderTargets& targets) override {
    select_backend().execute_plan(plan, scissor, targets);
  }
  std::string get_device_description() override {
    return select_backend().get_device_description();
  }

 private:
  // Only a failure to start falls back, so that one run never mixes backends.
  Renderer& select_backend() {
    std::call_once(selection_flag_, [this] {
      try {
        backend_->get_device_description();
      } catch (const EnvironmentError& error) {
        on_fallback_(error.what());
        backend_ = std::make_unique<raster::CpuRenderer>();
      }
    });
    return *backend_;
  }

  std::function<void(std::string_view)> on_fallback_;
  std::once_flag selection_flag_;
  std::unique_ptr<Renderer> backend_ = std::make_unique<gl::OpenGlRenderer>("auto");
};

}  // namespace

std::unique_ptr<Renderer> create_renderer(const std::string& device,
                                          std::function<void(std::string_view)> on_fallback) {
  if (device == "auto") return std::make_unique<FallbackRenderer>(std::move(on_fallback));
  if (device == "cpu") return std::make_unique<raster::CpuRenderer>();
  return std::make_unique<gl::OpenGlRenderer>(device);
}

}  // namespace animate::cli
