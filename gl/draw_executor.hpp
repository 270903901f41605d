#pragma once

#include "core/render/triangle_culler.hpp"
#include "gl/material_binder.hpp"
#include "gl/mesh_binder.hpp"

namespace animate::gl {

// How a pass replays its draw calls.
enum class DrawMode : uint8_t {
  unmodified,
  peel_depth,      // writes the depth of the fragments in front of the peeled depth
  peel_remainder,  // shades those fragments
};

// Issues draw calls into the bound framebuffer. The caller sets the depth state.
class DrawExecutor {
 public:
  explicit DrawExecutor(bool enables_cpu_culling) : enables_cpu_culling_(enables_cpu_culling) {}

  void begin_frame(const FramePlan& plan);
  // Later calls draw with this projection, and are culled against this scissor.
  void begin_viewport(const Tile& tile);
  void execute_draw_calls(const TileTask& task, std::span<const DrawCall> calls,
                          DrawMode mode = DrawMode::unmodified, float peeled_depth_bias = 0);

 private:
  // Binds the indices of the triangles that may be visible, and returns their range.
  Submesh cull_submesh(const DrawCall& call);

  bool enables_cpu_culling_;
  MeshBinder mesh_binder_;
  MaterialBinder material_binder_;
  Tile tile_;
  TriangleCuller culler_;
  const DrawBatch* projected_batch_ = nullptr;  // whose vertices the culler holds
  std::vector<ivec3> visible_triangles_;
  BufferHandle visible_triangle_buffer_;
};

}  // namespace animate::gl
