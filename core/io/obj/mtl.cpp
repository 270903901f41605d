#include "core/io/obj/mtl.hpp"

#include <algorithm>
#include <filesystem>
#include <format>
#include <optional>
#include <ranges>
#include <set>
#include <utility>

#include "core/base/strings.hpp"
#include "core/image/encode.hpp"
#include "core/io/line_tokenizer.hpp"

namespace animate {
namespace {

// Models authored on Windows or macOS name their files in any letter case. Returns `file` if
// nothing matches.
Path find_path_ignoring_case(const Path& file) {
  if (!file.has_filename() || path_exists(file)) return file;
  const Path directory = find_path_ignoring_case(file.parent_path());
  if (path_exists(directory / file.filename())) return directory / file.filename();
  const std::string name = to_lowercase(file.filename().string());
  std::set<Path> matches;  // sorted, as the directory's order is unspecified
  std::error_code error;
  for (const auto& entry :
       std::filesystem::directory_iterator(directory.empty() ? "." : directory, error)) {
    const Path entry_name = entry.path().filename();
    if (to_lowercase(entry_name.string()) == name) matches.insert(directory / entry_name);
  }
  return matches.empty() ? file : *matches.begin();
}

// Exporters write absolute paths of the author's machine, so the directory of `referrer` is
// searched too.
std::optional<Path> find_referenced_file(const Path& referrer, const ObjName& name) {
  constexpr size_t max_path_length = 4096;
  for (const std::string* candidate : {&name.with_comment, &name.without_comment}) {
    if (candidate->size() > max_path_length) continue;
    const Path file = resolve_relative_path(referrer, *candidate);
    for (const Path& path : {file, referrer.parent_path() / file.filename()}) {
      Path match = find_path_ignoring_case(path);
      if (match.has_filename() && path_exists(match)) return match;
    }
  }
  return std::nullopt;
}

Texture read_texture_map(const MtlTextureMap& map, const Path& library, LoadContext& context) {
  if (map.file_name.without_comment.empty()) return {};
  Texture texture{.uv_scale = vec2(map.scale), .uv_offset = vec2(map.offset)};
  if (map.is_clamped) texture.wrap.fill(WrapMode::clamp);
  try {
    texture.image = context.load_image(
        find_referenced_file(library, map.file_name)
            .value_or(resolve_relative_path(library, map.file_name.without_comment)));
  } catch (const UnlocatedInputError& error) {
    context.add_warning(
        std::format("{}: {}; continuing without the texture", library.string(), error.what()));
  }
  return texture;
}

// Resamples the mask (nearest neighbor) into the base color's alpha. Reads the mask's alpha
// channel, or its red channel if it is opaque.
void merge_alpha_mask(const Texture& mask, Texture& base_color) {
  const Image& mask_image = *mask.image;
  const int channel = find_minimal_format(mask_image) == PixelFormat::rgba ? 3 : 0;
  Image image = base_color.image ? *base_color.image : Image(mask_image.size, Rgba8(255));
  for (int y = 0; y < image.size.y; ++y) {
    const Rgba8* mask_row = mask_image.get_row(y * mask_image.size.y / image.size.y);
    for (int x = 0; x < image.size.x; ++x) {
      image.get_row(y)[x].a = mask_row[x * mask_image.size.x / image.size.x][channel];
    }
  }
  if (!base_color.image) base_color = mask;
  base_color.image = std::make_shared<Image>(std::move(image));
}

Material convert_mtl_material(const MtlMaterial& source, LoadContext& context) {
  MaterialParams params{.unlit = source.illumination_model == 0,
                        .shininess = std::max(source.shininess, 0.F)};
  const auto read_color_factor = [&](vec3 color, const MtlTextureMap& map, TextureSlot slot) {
    params.textures[slot] = read_texture_map(map, source.library, context);
    // Some exporters write a black factor when a texture supplies the color.
    return params.textures[slot].image && color == vec3(0) ? vec3(1) : color;
  };
  const vec3 diffuse = read_color_factor(source.diffuse, source.diffuse_map, base_color_map);
  params.emission = read_color_factor(source.emission, source.emission_map, emission_map);
  // Illumination model 1 has no specular term.
  if (source.illumination_model != 1 && source.shininess > 0) {
    params.specular = read_color_factor(source.specular, source.specular_map, specular_map);
  }
  if (const Texture mask = read_texture_map(source.alpha_map, source.library, context);
      mask.image) {
    merge_alpha_mask(mask, params.textures[base_color_map]);
    params.alpha_mode = AlphaMode::mask;
  }
  // Some exporters invert Tr, so an opacity of 0 is read as opaque.
  const float opacity = source.opacity > 0 ? source.opacity : 1;
  if (opacity < 1) params.alpha_mode = AlphaMode::blend;
  return {vec4(diffuse, opacity), params};
}

}  // namespace

MtlMaterialTable::MtlMaterialTable(const Path& obj_file, std::span<const ObjName> library_names,
                                   LoadContext& context)
    : obj_file_(obj_file) {
  // The argument of "mtllib" is either one file name that may contain spaces, or several names.
  for (const ObjName& name : std::set(std::from_range, library_names)) {
    if (const auto file = find_referenced_file(obj_file, name)) {
      load_library(*file, context);
    } else if (LineTokenizer tokenizer(obj_file, name.without_comment, LineContinuation::backslash);
               tokenizer.read_next_line()) {
      for (const auto token : tokenizer.get_tokens()) {
        load_library(find_referenced_file(obj_file, {std::string(token), std::string(token)})
                         .value_or(resolve_relative_path(obj_file, token)),
                     context);
      }
    }
  }
  // Complete names are inserted first, so that they take precedence.
  for (const auto member : {&ObjName::with_comment, &ObjName::without_comment}) {
    for (const auto& [index, material] : std::views::enumerate(materials_)) {
      material_indices_.try_emplace(material.name.*member, static_cast<int>(index));
    }
  }
}

int MtlMaterialTable::find_material_index(const ObjName& name, LoadContext& context) const {
  auto entry = material_indices_.find(name.with_comment);
  if (entry == material_indices_.end()) entry = material_indices_.find(name.without_comment);
  if (entry != material_indices_.end()) return entry->second;
  // Blender writes "(null)" for no material. An unreadable library already has its warning.
  if (!has_unreadable_library_ && !name.with_comment.empty() && name.with_comment != "(null)") {
    context.add_warning(std::format(
        "{}: no material library defines \"{:.80}\"; continuing with the default material",
        obj_file_.string(), name.with_comment));
  }
  return -1;
}

Material MtlMaterialTable::load_material(int material_index, LoadContext& context) const {
  return material_index < 0 ? Material()
                            : convert_mtl_material(materials_[material_index], context);
}

void MtlMaterialTable::load_library(const Path& file, LoadContext& context) {
  std::string text;
  try {
    text = context.read_text(file);
  } catch (const UnlocatedInputError& error) {
    has_unreadable_library_ = true;
    return context.add_warning(
        std::format("{}: {}; continuing without its materials", obj_file_.string(), error.what()));
  }
  materials_.append_range(parse_mtl(file, text) | std::views::as_rvalue);
}

}  // namespace animate
