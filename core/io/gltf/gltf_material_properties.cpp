#include "core/io/gltf/gltf_material_properties.hpp"

#include <array>
#include <utility>

namespace animate {
namespace {

// `Members` is the chain of member pointers from the material to the factor.
template <auto... Members>
constexpr GltfProperty<Material> make_property(std::string_view path) {
  constexpr int component_count = sizeof((std::declval<Material&>().*....*Members)) / 4;
  return {path, component_count,
          [](Material& material) { return reinterpret_cast<float*>(&(material.*....*Members)); }};
}

template <auto Member>
constexpr GltfProperty<Material> make_extension_property(std::string_view path) {
  return make_property<&Material::params, &MaterialParams::extensions, Member>(path);
}

constexpr std::array material_factors{
    make_property<&Material::base_color>("pbrMetallicRoughness/baseColorFactor"),
    make_property<&Material::params, &MaterialParams::metallic>(
        "pbrMetallicRoughness/metallicFactor"),
    make_property<&Material::params, &MaterialParams::roughness>(
        "pbrMetallicRoughness/roughnessFactor"),
    make_property<&Material::params, &MaterialParams::emission>("emissiveFactor"),
    make_property<&Material::params, &MaterialParams::alpha_cutoff>("alphaCutoff"),
    make_property<&Material::params, &MaterialParams::normal_scale>("normalTexture/scale"),
    make_property<&Material::params, &MaterialParams::occlusion_strength>(
        "occlusionTexture/strength"),
    make_property<&Material::base_color>(
        "extensions/KHR_materials_pbrSpecularGlossiness/diffuseFactor"),
    make_extension_property<&MaterialExtensions::specular_color>(
        "extensions/KHR_materials_pbrSpecularGlossiness/specularFactor"),
    make_extension_property<&MaterialExtensions::glossiness>(
        "extensions/KHR_materials_pbrSpecularGlossiness/glossinessFactor"),
    make_extension_property<&MaterialExtensions::emission_strength>(
        "extensions/KHR_materials_emissive_strength/emissiveStrength"),
    make_extension_property<&MaterialExtensions::ior>("extensions/KHR_materials_ior/ior"),
    make_extension_property<&MaterialExtensions::specular_weight>(
        "extensions/KHR_materials_specular/specularFactor"),
    make_extension_property<&MaterialExtensions::specular_color>(
        "extensions/KHR_materials_specular/specularColorFactor"),
    make_extension_property<&MaterialExtensions::clearcoat>(
        "extensions/KHR_materials_clearcoat/clearcoatFactor"),
    make_extension_property<&MaterialExtensions::clearcoat_roughness>(
        "extensions/KHR_materials_clearcoat/clearcoatRoughnessFactor"),
    make_extension_property<&MaterialExtensions::clearcoat_normal_scale>(
        "extensions/KHR_materials_clearcoat/clearcoatNormalTexture/scale"),
    make_extension_property<&MaterialExtensions::sheen_color>(
        "extensions/KHR_materials_sheen/sheenColorFactor"),
    make_extension_property<&MaterialExtensions::sheen_roughness>(
        "extensions/KHR_materials_sheen/sheenRoughnessFactor"),
    make_extension_property<&MaterialExtensions::transmission>(
        "extensions/KHR_materials_transmission/transmissionFactor"),
    make_extension_property<&MaterialExtensions::thickness>(
        "extensions/KHR_materials_volume/thicknessFactor"),
    make_extension_property<&MaterialExtensions::attenuation_distance>(
        "extensions/KHR_materials_volume/attenuationDistance"),
    make_extension_property<&MaterialExtensions::attenuation_color>(
        "extensions/KHR_materials_volume/attenuationColor"),
    make_extension_property<&MaterialExtensions::dispersion>(
        "extensions/KHR_materials_dispersion/dispersion"),
    make_extension_property<&MaterialExtensions::diffuse_transmission>(
        "extensions/KHR_materials_diffuse_transmission/diffuseTransmissionFactor"),
    make_extension_property<&MaterialExtensions::diffuse_transmission_color>(
        "extensions/KHR_materials_diffuse_transmission/diffuseTransmissionColorFactor"),
    make_extension_property<&MaterialExtensions::iridescence>(
        "extensions/KHR_materials_iridescence/iridescenceFactor"),
    make_extension_property<&MaterialExtensions::iridescence_ior>(
        "extensions/KHR_materials_iridescence/iridescenceIor"),
    make_extension_property<&MaterialExtensions::min_iridescence_thickness>(
        "extensions/KHR_materials_iridescence/iridescenceThicknessMinimum"),
    make_extension_property<&MaterialExtensions::max_iridescence_thickness>(
        "extensions/KHR_materials_iridescence/iridescenceThicknessMaximum"),
    make_extension_property<&MaterialExtensions::anisotropy>(
        "extensions/KHR_materials_anisotropy/anisotropyStrength"),
    make_extension_property<&MaterialExtensions::anisotropy_rotation>(
        "extensions/KHR_materials_anisotropy/anisotropyRotation"),
};

constexpr auto material_textures = std::to_array<GltfTextureProperty>({
    {"pbrMetallicRoughness/baseColorTexture", base_color_map, true},
    {"pbrMetallicRoughness/metallicRoughnessTexture", metallic_roughness_map},
    {"emissiveTexture", emission_map, true},
    {"normalTexture", normal_map},
    {"occlusionTexture", occlusion_map},
    {"extensions/KHR_materials_pbrSpecularGlossiness/diffuseTexture", base_color_map, true},
    {"extensions/KHR_materials_pbrSpecularGlossiness/specularGlossinessTexture", specular_map,
     true},
    {"extensions/KHR_materials_specular/specularTexture", specular_weight_map},
    {"extensions/KHR_materials_specular/specularColorTexture", specular_map, true},
    {"extensions/KHR_materials_clearcoat/clearcoatTexture", clearcoat_map},
    {"extensions/KHR_materials_clearcoat/clearcoatRoughnessTexture", clearcoat_roughness_map},
    {"extensions/KHR_materials_clearcoat/clearcoatNormalTexture", clearcoat_normal_map},
    {"extensions/KHR_materials_sheen/sheenColorTexture", sheen_color_map, true},
    {"extensions/KHR_materials_sheen/sheenRoughnessTexture", sheen_roughness_map},
    {"extensions/KHR_materials_transmission/transmissionTexture", transmission_map},
    {"extensions/KHR_materials_volume/thicknessTexture", thickness_map},
    {"extensions/KHR_materials_diffuse_transmission/diffuseTransmissionTexture",
     diffuse_transmission_map},
    {"extensions/KHR_materials_diffuse_transmission/diffuseTransmissionColorTexture",
     diffuse_transmission_color_map, true},
    {"extensions/KHR_materials_iridescence/iridescenceTexture", iridescence_map},
    {"extensions/KHR_materials_iridescence/iridescenceThicknessTexture", iridescence_thickness_map},
    {"extensions/KHR_materials_anisotropy/anisotropyTexture", anisotropy_map},
});

template <size_t Slot>
constexpr auto transform_properties = std::to_array<GltfProperty<Material>>({
    {"extensions/KHR_texture_transform/offset", 2,
     [](Material& material) { return &material.params.textures[Slot].uv_offset.x; }},
    {"extensions/KHR_texture_transform/rotation", 1,
     [](Material& material) { return &material.params.textures[Slot].uv_rotation; }},
    {"extensions/KHR_texture_transform/scale", 2,
     [](Material& material) { return &material.params.textures[Slot].uv_scale.x; }},
});

}  // namespace

bool is_material_property_active(std::string_view path, bool is_specular_glossiness) {
  if (!is_specular_glossiness) return !path.contains("pbrSpecularGlossiness/");
  return !path.starts_with("pbrMetallicRoughness/") && !path.contains("KHR_materials_specular/");
}

std::span<const GltfProperty<Material>> get_material_factors() {
  return material_factors;
}

std::span<const GltfTextureProperty> get_material_textures() {
  return material_textures;
}

std::span<const GltfProperty<Material>> get_texture_transform_properties(TextureSlot slot) {
  static constexpr auto by_slot = []<size_t... Slots>(std::index_sequence<Slots...>) {
    return std::array{transform_properties<Slots>...};
  }(std::make_index_sequence<texture_slot_count>());
  return by_slot[slot];
}

}  // namespace animate
