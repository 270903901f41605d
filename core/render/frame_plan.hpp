#pragma once

#include "core/render/shader_variant.hpp"
#include "core/render/shadow_maps.hpp"
#include "core/render/tile.hpp"

namespace animate {

// One submesh of every instance of a batch.
struct DrawCall {
  const DrawBatch* batch = nullptr;
  std::shared_ptr<const IndexedMesh> indexed_mesh;
  Submesh submesh;
  ShaderVariant variant;
  TexcoordSets texcoord_sets{};
  bool culls_back_faces = false;

  const Material& get_material() const { return *batch->materials[submesh.material_index]; }
  // 1 if counterclockwise triangles are culled, -1 if clockwise ones are, else 0.
  int get_culled_winding() const {
    return culls_back_faces ? (batch->has_flipped_winding ? 1 : -1) : 0;
  }
};

// At least this many of a sample's farthest blended fragments are sorted; nearer ones follow.
inline constexpr size_t max_sorted_layer_count = 24;

// Depth tests pass on equality. Blending is of premultiplied colors, and writes no depth.
enum class PassKind : uint8_t {
  background,  // no depth test or write
  opaque,
  blended,       // in the order of the draw calls
  depth_sorted,  // blended at each sample from back to front; equal depths keep their order
  overlay,       // opaque, after the depth buffer is cleared
};

struct RenderPass {
  PassKind kind = PassKind::opaque;
  std::vector<DrawCall> draw_calls;
};

// Which buffers a view has. With both kinds of color, a sample's display alpha is its total
// coverage, and its radiance alpha the part that is to be tone mapped.
struct TargetSet {
  bool has_radiance = false;  // floats
  bool has_display = false;   // 8 bits per channel
  bool has_geometry = false;  // normal, depth and object index

  bool operator==(const TargetSet&) const = default;
};

// A sequence of passes that renders the camera's view.
struct ViewPlan {
  ivec2 image_size{0};
  int supersampling_factor = 1;
  TargetSet targets;
  vec4 clear_radiance{0};
  Rgba8 clear_color{0};
  std::vector<RenderPass> passes;
};

// Everything that a backend executes for one frame, in the order of the members. It points into a
// DrawList.
struct FramePlan {
  uint64_t id = 0;  // unique within the process
  const PreparedScene* scene = nullptr;
  RenderResources* resources = nullptr;
  FrameUniforms uniforms{};
  std::vector<LightUniforms> lights;                  // those with shadow maps come first
  std::shared_ptr<const HdrImage> environment_atlas;  // null if no draw call samples it

  ShadowMaps shadow_maps;
  // Both passes draw into each layer. Plans with an equal `static_shadow_id` other than 0 have the
  // same static pass, so a backend keeps its depths.
  uint64_t static_shadow_id = 0;
  RenderPass static_shadow_pass;
  RenderPass shadow_pass;
  // What glass refracts. It is mipmapped, and does not depend on the scissor.
  std::optional<ViewPlan> transmission_source;
  ViewPlan view;
  // Whether the color target holds the image of the static draw calls, without shadows or with
  // those of the static pass. A backend may then keep the pixels that it can prove equal.
  bool has_static_image = false;

  // The whole image of one of the views.
  Tile make_tile(const ViewPlan& source) const {
    return make_image_tile(source.image_size, source.supersampling_factor, uniforms.world_to_clip);
  }
};

// Never 0.
uint64_t generate_unique_id();

// The plan for the color image.
FramePlan plan_color_frame(const DrawList& draw_list, RenderResources& resources);

// The plan for the depth, normals and object indices, at one sample per pixel.
FramePlan plan_geometry_frame(const DrawList& draw_list, RenderResources& resources);

// Moves the static casters to the pass that backends keep, under `id`.
void split_static_shadow_pass(uint64_t id, FramePlan& plan);

}  // namespace animate
