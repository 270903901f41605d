#pragma once

#include "core/base/object_pool.hpp"
#include "core/render/renderer.hpp"

namespace animate::raster {

// The built-in rasterizer. Its pixels depend on neither the processor nor the thread count.
class CpuRenderer : public Renderer {
 public:
  CpuRenderer();
  ~CpuRenderer() override;

  void execute_plan(const FramePlan& plan, const Rect& scissor, RenderTargets& targets) override;
  std::string get_device_description() override { return "the built-in CPU rasterizer"; }

 private:
  class Workspace;

  ObjectPool<Workspace> workspaces_;
};

}  // namespace animate::raster
