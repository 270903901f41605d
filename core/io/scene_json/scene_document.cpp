#include "core/io/scene_json/scene_document.hpp"

#include <algorithm>
#include <format>

#include "core/base/strings.hpp"

namespace animate {
namespace {

std::string quote_file_name(const Path& file) {
  return quote_json_string(file.filename().string());
}

std::string find_sibling_file(const Path& file, std::string_view extension) {
  for (const Path& candidate :
       list_files(file.has_parent_path() ? file.parent_path() : ".", extension)) {
    if (candidate.stem() == file.stem()) return quote_file_name(candidate);
  }
  throw InputError(file, std::format("displaying weights requires {}{} in the same directory",
                                     file.stem().string(), extension));
}

// The JSON members of a scene that displays the asset.
std::string make_asset_preview_json(const Path& file, const JsonValue& contents) {
  const std::string extension = get_lowercase_extension(file);
  if (contents.is_array()) return std::format(R"("json_meshes": {})", quote_file_name(file));
  std::string mesh = std::format(R"("file": {})", quote_file_name(file));
  if (extension == ".skel") mesh = std::format(R"("skeleton": {{{}}})", mesh);
  if (extension == ".attach") {
    mesh = std::format(
        R"("file": {}, "skeleton": {{"file": {}, "attach": {}, "show_weights": true}})",
        find_sibling_file(file, ".obj"), find_sibling_file(file, ".skel"), quote_file_name(file));
  }
  // Lit lines without normals would be indistinguishable from the background.
  if (contents && !contents["norm"] && !contents["triangle"] && !contents["quad"] &&
      !contents["material"]) {
    mesh += R"(, "material": {"unlit": true})";
  }
  return std::format(R"("meshes": [{{{}}}])", mesh);
}

}  // namespace

JsonDocument& load_scene_document(const Path& file, LoadContext& context) {
  constexpr std::array<std::string_view, 8> asset_extensions{".obj", ".raw", ".swp",  ".gltf",
                                                             ".glb", ".vrm", ".skel", ".attach"};
  const std::string extension = get_lowercase_extension(file);
  get_readable_file_size(file);
  JsonValue contents;
  if (!std::ranges::contains(asset_extensions, extension)) {
    if (!extension.empty() && !extension.starts_with(".json")) {
      throw InputError(file, std::format("unsupported file type; expected one of: .json, {}",
                                         join_strings(asset_extensions, ", ")));
    }
    JsonDocument& document = context.store_document(parse_json(file, context.read_text(file)));
    contents = JsonValue(document);
    const bool is_mesh_array = contents.type() == JsonDocument::array && contents.size() > 0;
    if (!is_mesh_array && !contents.is_object()) contents.throw_type_error("a scene object");
    if (!is_mesh_array && contents["bone_xforms"]) {
      contents.throw_error("this is skinning data, not a scene or a mesh");
    }
    if (!is_mesh_array && contents["cases"]) {
      contents.throw_error("this is a suite; run it with `animate test`");
    }
    if (!is_mesh_array && (!contents["pos"] || contents["meshes"])) return document;
  }
  // Only glTF specifies sidedness; other formats often have inverted winding, so they render
  // two-sided.
  const std::string_view render_settings = is_gltf_file(file) ? "" : R"("two_sided": true, )";
  const std::string text = std::format(R"({{"image_samples": 2, {}{}}})", render_settings,
                                       make_asset_preview_json(file, contents));
  context.load_info.is_asset_preview = true;
  return context.store_document(parse_json(file, text));
}

}  // namespace animate
