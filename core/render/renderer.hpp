#pragma once

#include <string>

#include "core/render/render_resources.hpp"

namespace animate {

struct FramePlan;

// One sample at each pixel's center, top row first.
struct GeometryBuffers {
  ivec2 size{0};
  // The world-space shading normal, and the distance along the view axis. The background has a zero
  // normal and an infinite distance; lines and points without normals have a zero normal.
  std::vector<vec4> normals_and_depths;
  std::vector<int32_t> object_indices;  // in Scene::objects
};

inline constexpr vec4 background_normal_and_depth{0, 0, 0, std::numeric_limits<float>::infinity()};
inline constexpr int32_t background_object_index = -1;

// The outputs of one plan, at its image size. Only those that the plan writes need be allocated.
struct RenderTargets {
  Image color;  // premultiplied alpha
  GeometryBuffers geometry;
};

inline Rgba8 get_clear_color(const Scene& scene) {
  if (scene.render_settings.transparent) return Rgba8(0);
  return {round(clamp(scene.background, 0.F, 1.F) * 255.F), 255};
}

// A rendering backend. Its methods are thread-safe, and throw EnvironmentError.
class Renderer {
 public:
  Renderer() = default;
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  virtual ~Renderer() = default;

  // Overwrites `scissor` of the targets, in pixels from the bottom left. A pixel's value does not
  // depend on the scissor.
  virtual void execute_plan(const FramePlan& plan, const Rect& scissor, RenderTargets& targets) = 0;

  // The device's name and its driver's version. Blocks until the device has started.
  virtual std::string get_device_description() = 0;

  RenderResources& get_resources() { return resources_; }

 private:
  RenderResources resources_;
};

}  // namespace animate
