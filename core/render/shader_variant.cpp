#include "core/render/shader_variant.hpp"

namespace animate {
namespace {

void select_pbr_layers(const MaterialExtensions& factors, ShaderVariant& variant) {
  auto& features = variant.features;
  features[specular_glossiness] = factors.is_specular_glossiness;
  features[has_clearcoat] = factors.clearcoat > 0;
  features[has_sheen] = max_component(factors.sheen_color) > 0;
  features[has_transmission] = factors.transmission > 0;
  features[has_diffuse_transmission] = factors.diffuse_transmission > 0;
  features[has_volume] =
      factors.thickness > 0 && (variant[has_transmission] || variant[has_diffuse_transmission]);
  features[has_dispersion] = variant[has_volume] && factors.dispersion > 0;
  features[has_iridescence] = factors.iridescence > 0;
  features[has_anisotropy] = factors.anisotropy > 0;
}

void select_maps(const MaterialParams& params, ShaderVariant& variant,
                 TexcoordSets& texcoord_sets) {
  const auto find_or_add_set = [&](int set) {
    const auto used = std::span(texcoord_sets).first(variant.texcoord_count);
    const auto index = static_cast<uint8_t>(std::ranges::find(used, set) - used.begin());
    if (index == used.size()) texcoord_sets.at(variant.texcoord_count++) = set;
    return index;
  };
  for (size_t slot = 0; slot < texture_slot_count; ++slot) {
    const Texture& texture = params.textures[slot];
    const bool is_used = variant[has_lighting] || slot == base_color_map || slot == emission_map;
    if (!texture.image || !is_used) continue;
    variant.maps.set(slot);
    variant.texcoord_indices[slot] = find_or_add_set(texture.texcoord_set);
  }
  // Without tangents, the direction of anisotropy comes from texture coordinates.
  if (variant[has_anisotropy] && variant.texcoord_count == 0) find_or_add_set(0);
}

}  // namespace

ShaderVariant select_material_variant(const DrawBatch& batch, const Submesh& submesh,
                                      TexcoordSets& texcoord_sets) {
  const MaterialParams& params = batch.materials[submesh.material_index]->params;
  const NormalMode normal_mode = batch.mesh->normal_mode;
  const bool is_triangles = submesh.topology == Topology::triangles;
  const bool has_normals =
      normal_mode == NormalMode::smooth || (normal_mode == NormalMode::flat && is_triangles);
  const bool is_lit = has_normals && !is_unlit(batch, params);
  const bool is_pbr = params.shading_model == ShadingModel::metallic_roughness;
  ShaderVariant variant;
  auto& features = variant.features;
  features[has_skinning] = batch.skin_binding != nullptr;
  features[has_lighting] = is_lit;
  features[has_vertex_normals] = normal_mode == NormalMode::smooth;
  features[two_sided_lighting] = variant[has_vertex_normals] && is_triangles &&
                                 get_back_face_mode(batch, params) == BackFaceMode::flip_normal;
  features[has_specular] = is_lit && !is_pbr && params.specular != vec3(0);
  features[shading_model_pbr] = is_pbr;
  features[has_vertex_color] = !batch.mesh->colors.empty() || batch.instances.size() > 1 ||
                               batch.instances[0].color != vec4(1);
  features[alpha_mode_mask] = params.alpha_mode == AlphaMode::mask;
  features[alpha_mode_blend] = params.alpha_mode == AlphaMode::blend;
  if (is_lit && is_pbr) select_pbr_layers(params.extensions, variant);
  select_maps(params, variant, texcoord_sets);
  features[has_tangents] =
      variant[has_vertex_normals] && !batch.tangents.empty() &&
      (variant.maps[normal_map] || variant.maps[clearcoat_normal_map] || variant[has_anisotropy]);
  return variant;
}

ShaderVariant remove_shading(const ShaderVariant& variant, bool with_normal) {
  ShaderVariant result;
  const auto keep_features = [&](std::initializer_list<ShaderFeature> features) {
    for (const ShaderFeature feature : features) result.features[feature] = variant[feature];
  };
  const auto keep_map = [&](TextureSlot slot) {
    if (!variant.maps[slot]) return;
    result.maps.set(slot);
    result.texcoord_indices[slot] = variant.texcoord_indices[slot];
    result.texcoord_count =
        std::max<uint8_t>(result.texcoord_count, variant.texcoord_indices[slot] + 1);
  };
  keep_features({has_skinning});
  // A blended surface counts where its alpha reaches the cutoff.
  if (variant[alpha_mode_mask] || variant[alpha_mode_blend]) {
    result.features.set(alpha_mode_mask);
    keep_features({has_vertex_color});
    keep_map(base_color_map);
  }
  if (with_normal) {
    keep_features({has_vertex_normals, has_tangents, two_sided_lighting, shading_model_pbr});
    keep_map(normal_map);
  }
  return result;
}

}  // namespace animate
