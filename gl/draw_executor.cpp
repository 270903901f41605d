#include "gl/draw_executor.hpp"

#include "core/base/error.hpp"

namespace animate::gl {
namespace {

// Culling a smaller submesh takes longer than it saves.
constexpr size_t min_culled_index_count = 3UL * 1500;

bool can_cull_on_cpu(const DrawCall& call) {
  return call.submesh.topology == Topology::triangles &&
         call.submesh.index_count >= min_culled_index_count && call.batch->instances.size() == 1 &&
         !call.variant[has_skinning];
}

void set_raster_state(const DrawCall& call, const ShaderVariant& variant) {
  glFrontFace(call.batch->has_flipped_winding ? GL_CW : GL_CCW);
  set_enabled(GL_CULL_FACE, call.culls_back_faces);
  set_enabled(GL_BLEND, variant[alpha_mode_blend]);
  if (!variant[alpha_mode_blend]) return;
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  if (variant[shading_model_pbr] || !variant[has_radiance_target] || !variant[has_display_target]) {
    return;
  }
  if (GLAD_GL_ARB_draw_buffers_blend == 0) {
    throw EnvironmentError("the OpenGL device lacks GL_ARB_draw_buffers_blend");
  }
  // A display color covers radiance, and adds none.
  glBlendFunciARB(0, GL_ZERO, GL_ONE_MINUS_SRC_ALPHA);
}

void draw_submesh(const Submesh& submesh, size_t instance_count) {
  constexpr std::array<GLenum, 3> modes{GL_POINTS, GL_LINES, GL_TRIANGLES};
  glDrawElementsInstanced(modes[std::to_underlying(submesh.topology)],
                          static_cast<GLsizei>(submesh.index_count), GL_UNSIGNED_INT,
                          to_offset_pointer(submesh.first_index * sizeof(int)),
                          static_cast<GLsizei>(instance_count));
}

}  // namespace

void DrawExecutor::begin_frame(const FramePlan& plan) {
  mesh_binder_.evict_expired();
  material_binder_.begin_frame(plan);
}

void DrawExecutor::begin_viewport(const Tile& tile) {
  tile_ = tile;
  projected_batch_ = nullptr;
  material_binder_.set_world_to_clip(tile.world_to_clip);
}

Submesh DrawExecutor::cull_submesh(const DrawCall& call) {
  const DrawBatch& batch = *call.batch;
  if (std::exchange(projected_batch_, &batch) != &batch) {
    project_vertices(batch.positions, batch.instances[0].get_object_to_world(), tile_.world_to_clip,
                     tile_.get_framebuffer_size(), culler_.projected);
  }
  culler_.scissor = tile_.get_scissor_in_samples();
  // In a shadow map, the slope-scaled bias can move a triangle behind one that it occludes.
  culler_.is_opaque =
      call.variant.has_target() && call.get_material().params.alpha_mode == AlphaMode::opaque;
  culler_.culled_winding = call.get_culled_winding();
  cull_triangles(call.indexed_mesh->get_triangles(call.submesh), culler_, visible_triangles_);
  upload_buffer<ivec3>(visible_triangle_buffer_, GL_ELEMENT_ARRAY_BUFFER, visible_triangles_,
                       GL_STREAM_DRAW);
  return {.index_count = 3 * visible_triangles_.size()};
}

void DrawExecutor::execute_draw_calls(const TileTask& task, std::span<const DrawCall> calls,
                                      DrawMode mode, float peeled_depth_bias) {
  const DrawBatch* bound_batch = nullptr;
  for (const DrawCall& call : calls) {
    ShaderVariant variant =
        mode == DrawMode::peel_depth ? remove_shading(call.variant) : call.variant;
    variant.features[depth_peeling] = mode != DrawMode::unmodified;
    if (std::exchange(bound_batch, call.batch) != call.batch) {
      mesh_binder_.bind_batch(*call.batch);
      mesh_binder_.bind_object_indices(variant[has_geometry_target] ? call.batch->object_indices
                                                                    : std::span<const int>());
    }
    mesh_binder_.bind_texcoords(call.batch->mesh,
                                std::span(call.texcoord_sets).first(variant.texcoord_count));
    const ShaderProgram& program = material_binder_.bind_material(task, call, variant);
    if (variant[depth_peeling]) program.set_peeled_depth_bias(peeled_depth_bias);
    set_raster_state(call, variant);
    const bool is_culled = enables_cpu_culling_ && can_cull_on_cpu(call);
    if (!is_culled) mesh_binder_.bind_indices(call.indexed_mesh);
    draw_submesh(is_culled ? cull_submesh(call) : call.submesh, call.batch->instances.size());
  }
}

}  // namespace animate::gl
