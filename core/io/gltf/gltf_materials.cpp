#include "core/io/gltf/gltf_materials.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/base/parallel.hpp"
#include "core/image/decode.hpp"
#include "core/io/gltf/gltf_material_properties.hpp"
#include "core/io/json/json_values.hpp"

namespace animate {
namespace {

// Samplers use OpenGL's enumerants.
constexpr int gl_clamp_to_edge = 33071;
constexpr int gl_mirrored_repeat = 33648;
constexpr int gl_nearest_mipmap_nearest = 9984;

WrapMode read_wrap_mode(const JsonValue& json) {
  const int code = json.as_int(0, 0);
  if (code == gl_clamp_to_edge) return WrapMode::clamp;
  return code == gl_mirrored_repeat ? WrapMode::mirror : WrapMode::repeat;
}

void read_sampler(const JsonValue& sampler, Texture& texture) {
  // Bit 0 of an enumerant selects the filter within a level, and bit 1 the one between levels.
  const auto decode_filter = [](int bits) {
    return (bits & 1) != 0 ? FilterMode::linear : FilterMode::nearest;
  };
  texture.wrap = {read_wrap_mode(sampler["wrapS"]), read_wrap_mode(sampler["wrapT"])};
  if (const int code = sampler["magFilter"].as_int(-1, 0); code > 0) {
    texture.mag_filter = decode_filter(code);
  }
  if (const int code = sampler["minFilter"].as_int(-1, 0); code > 0) {
    texture.min_filter = decode_filter(code);
    texture.mip_filter = decode_filter(code >> 1);
    if (code < gl_nearest_mipmap_nearest) texture.mip_filter.reset();
  }
}

JsonValue find_descendant(JsonValue json, std::string_view path) {
  for (const auto key : std::views::split(path, '/')) json = json[std::string_view(key)];
  return json;
}

// An absent property keeps its value in `material`.
void read_property(const JsonValue& owner, const GltfProperty<Material>& property,
                   Material& material) {
  const JsonValue json = find_descendant(owner, property.path);
  if (!json) return;
  vec4 value(0);
  switch (property.component_count) {
    case 1:
      value.x = json.as_float();
      break;
    case 2:
      value = vec4(read_vec2(json, vec2(0)), 0, 0);
      break;
    case 3:
      value = vec4(read_vec3(json, vec3(0)), 0);
      break;
    default:
      value = read_vec4(json, value);
  }
  std::copy_n(&value.x, property.component_count, property.get_property(material));
}

class MaterialReader {
 public:
  explicit MaterialReader(const GltfFile& file) : file_(file) {}

  // An absent `json` gives the default material.
  Material read_material(const JsonValue& json) {
    const JsonValue extensions = json["extensions"];
    constexpr std::array<std::string_view, 3> alpha_modes{"OPAQUE", "MASK", "BLEND"};
    Material material;
    MaterialParams& params = material.params;
    params.shading_model = ShadingModel::metallic_roughness;
    params.unlit = static_cast<bool>(extensions["KHR_materials_unlit"]);
    params.alpha_mode = static_cast<AlphaMode>(read_choice(json["alphaMode"], alpha_modes, 0));
    params.back_face_mode =
        json["doubleSided"].as_bool() ? BackFaceMode::flip_normal : BackFaceMode::cull;
    params.extensions.is_specular_glossiness =
        static_cast<bool>(extensions["KHR_materials_pbrSpecularGlossiness"]);
    const auto is_active = [&](const auto& property) {
      return is_material_property_active(property.path, params.extensions.is_specular_glossiness);
    };
    for (const auto& factor : get_material_factors()) {
      if (is_active(factor)) read_property(json, factor, material);
    }
    for (const GltfTextureProperty& texture : get_material_textures()) {
      const JsonValue texture_info = find_descendant(json, texture.path);
      if (!texture_info || !is_active(texture)) continue;
      read_texture(texture_info, texture.is_srgb, params.textures[texture.slot]);
      for (const auto& property : get_texture_transform_properties(texture.slot)) {
        read_property(texture_info, property, material);
      }
    }
    if (const size_t count = find_texcoord_sets({&material, 1}).size();
        count > max_material_texcoord_set_count) {
      json.throw_error(std::format("uses {} texture coordinate sets; the limit per material is {}",
                                   count, max_material_texcoord_set_count));
    }
    return material;
  }

  // Fills in the images that the materials point to.
  void decode_images() {
    const std::vector<std::pair<int, std::shared_ptr<Image>>> pending(images_.begin(),
                                                                      images_.end());
    parallel_for_tasks(pending.size(), [&](size_t task) {
      const auto& [index, image] = pending[task];
      *image = file_.get_array("images")[index].with_error_location(
          [&] { return decode_texture(file_.read_image_data(index)); });
    });
  }

 private:
  void read_texture(const JsonValue& texture_info, bool is_srgb, Texture& texture) {
    const JsonValue json = file_.get_element(texture_info.get_required_member("index"), "textures");
    const JsonValue source = find_texture_source(json);
    if (!source) return;
    auto& image = images_[file_.read_index(source, "images")];
    if (!image) image = std::make_shared<Image>();
    const JsonValue transform = texture_info["extensions"]["KHR_texture_transform"];
    texture.texcoord_set = transform["texCoord"].as_int(0, texture_info["texCoord"].as_int(0, 0));
    texture.image = image;
    texture.is_srgb = is_srgb;
    if (json["sampler"]) read_sampler(file_.get_element(json["sampler"], "samplers"), texture);
  }

  const GltfFile& file_;
  std::map<int, std::shared_ptr<Image>> images_;
};

}  // namespace

std::set<int> find_texcoord_sets(std::span<const Material> materials) {
  std::set<int> sets;
  for (const Material& material : materials) {
    for (const Texture& texture : material.params.textures) {
      if (texture.image) sets.insert(texture.texcoord_set);
    }
  }
  return sets;
}

std::vector<Material> read_gltf_materials(const GltfFile& file) {
  MaterialReader reader(file);
  std::vector<Material> materials;
  for (const JsonValue& json : file.get_array("materials")) {
    materials.push_back(reader.read_material(json));
  }
  materials.push_back(reader.read_material({}));
  reader.decode_images();
  return materials;
}

}  // namespace animate
