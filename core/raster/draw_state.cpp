#include "core/raster/draw_state.hpp"

#include <bit>

#include "core/base/parallel.hpp"
#include "core/render/brdf_lut.hpp"
#include "core/render/uniform_values.hpp"

namespace animate::raster {

BatchVertices::BatchVertices(const DrawBatch& source)
    : batch(source),
      positions(source.positions),
      normals(source.normals),
      tangents(source.tangents) {
  if (!batch.skin_binding) return;
  skinned_positions_.assign_range(positions);
  skinned_normals_.assign_range(normals);
  skinned_tangents_.assign_range(tangents);
  const Skin& skin = batch.skin_binding->skin;
  skin_vertices(skin, batch.joint_palette, skinned_positions_, skinned_normals_, /*in_place=*/true);
  if (!tangents.empty()) skin_tangents(skin, batch.joint_palette, skinned_tangents_);
  positions = skinned_positions_;
  normals = skinned_normals_;
  tangents = skinned_tangents_;
}

DrawState DrawStateBuilder::build_draw_state(const DrawCall& call, PassKind pass) {
  const ShaderVariant& variant = call.variant;
  std::array<bool, shader_feature_count> flags{};
  for (size_t feature = 0; feature < flags.size(); ++feature) {
    flags[feature] = variant.features[feature];
  }
  DrawState draw{.call = &call,
                 .pass = pass,
                 .vertices = &vertices_.try_emplace(call.batch, *call.batch).first->second,
                 .features = std::bit_cast<FeatureFlags>(flags),
                 .needs_edges = variant.uses_face_normal() || variant.uses_position_derivatives(),
                 .material = make_material_uniforms(call, *plan_.scene)};
  if (variant.maps.any()) draw.samplers.resize(texture_slot_count);
  for (size_t slot = 0; slot < draw.samplers.size(); ++slot) {
    if (!variant.maps[slot]) continue;
    const Texture& texture = call.get_material().params.textures[slot];
    draw.samplers[slot] = {&texture, plan_.resources->get_mip_chain(texture).levels,
                           compute_uv_transform(texture)};
  }
  if (variant.uses_brdf_lut()) draw.brdf_lut = get_brdf_lut(variant[has_sheen]).get();
  return draw;
}

std::vector<DrawState> DrawStateBuilder::build_draw_states(std::span<const RenderPass> passes) {
  std::vector<DrawState> draws;
  std::vector<BatchVertices*> unpacked;
  for (const auto& [kind, calls] : passes) {
    for (const DrawCall& call : calls) {
      BatchVertices& vertices = *draws.emplace_back(build_draw_state(call, kind)).vertices;
      const bool has_fragment_shader = call.variant.has_target() || call.variant[alpha_mode_mask];
      if (!has_fragment_shader || vertices.packed) continue;
      vertices.packed = std::make_unique_for_overwrite<PackedVertex[]>(
          round_up(vertices.positions.size(), max_lane_count));
      unpacked.push_back(&vertices);
    }
  }
  parallel_for_range(unpacked.size(), 64, [&](size_t begin, size_t end) {
    for (size_t index = begin; index < end; ++index) pack_vertices(*unpacked[index]);
  });
  return draws;
}

}  // namespace animate::raster
