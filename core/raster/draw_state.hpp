#pragma once

#include <map>

#include "core/render/frame_plan.hpp"

namespace animate::raster {

// A ShaderVariant's features, under the names that the shading code uses.
struct FeatureFlags {
#define ANIMATE_DECLARE_FEATURE(name) bool name = false;
  ANIMATE_SHADER_FEATURES(ANIMATE_DECLARE_FEATURE)
#undef ANIMATE_DECLARE_FEATURE
};

// Each member can be loaded as part of four consecutive floats.
struct PackedVertex {
  vec3 position;
  vec2 texcoords;  // set 0
  vec3 normal;
};

// The vertices of one batch, after any skinning that was left to the backend.
struct BatchVertices {
  explicit BatchVertices(const DrawBatch& source);

  const DrawBatch& batch;
  std::span<const vec3> positions;
  std::span<const vec3> normals;
  std::span<const vec4> tangents;
  // In world space if the batch has one instance. Empty until pack_vertices().
  std::unique_ptr<PackedVertex[]> packed;

 private:
  std::vector<vec3> skinned_positions_;
  std::vector<vec3> skinned_normals_;
  std::vector<vec4> skinned_tangents_;
};

void pack_vertices(BatchVertices& vertices);

struct TextureSampler {
  const Texture* texture = nullptr;
  std::span<const Image> mip_levels;  // below the texture's image
  glm::mat3x2 uv_transform{1};
};

// The constants of one draw call.
struct DrawState {
  const DrawCall* call = nullptr;
  PassKind pass = PassKind::opaque;
  BatchVertices* vertices = nullptr;
  FeatureFlags features;
  bool needs_edges = false;  // for the face normal, or the derivatives of the position
  MaterialUniforms material{};
  std::vector<TextureSampler> samplers;  // by slot; empty without maps
  const HdrImage* brdf_lut = nullptr;

  size_t get_element_size() const { return std::to_underlying(call->submesh.topology) + 1; }
  size_t get_element_count() const { return call->submesh.index_count / get_element_size(); }
};

// Converts the draw calls of one plan, whose views share their vertices.
class DrawStateBuilder {
 public:
  explicit DrawStateBuilder(const FramePlan& plan) : plan_(plan) {}

  // In the order of execution. They are valid as long as the builder.
  std::vector<DrawState> build_draw_states(std::span<const RenderPass> passes);

 private:
  DrawState build_draw_state(const DrawCall& call, PassKind pass);

  const FramePlan& plan_;
  std::map<const DrawBatch*, BatchVertices> vertices_;
};

}  // namespace animate::raster
