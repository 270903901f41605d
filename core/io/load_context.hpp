#pragma once

#include <map>
#include <set>

#include "core/io/json/json.hpp"
#include "core/scene/scene.hpp"

namespace animate {

// Every file of one scene is read through this, once, and recorded in `load_info`.
class LoadContext {
 public:
  // These throw UnlocatedInputError if the file cannot be read.
  std::string read_bytes(const Path& file);
  std::string read_text(const Path& file);
  // Bottom row first, matching the v coordinate.
  std::shared_ptr<const Image> load_image(const Path& file);

  // The JSON file that a string names.
  JsonValue load_include(const JsonValue& name);
  // The same, but a copy that only this reference will see, so that it may be edited.
  JsonDocument& load_mutable_include(const JsonValue& name);
  // Warns of duplicate keys.
  JsonDocument& store_document(JsonDocument document);

  void add_warning(std::string message);
  // Warns of keys that the scene schema does not list under `definition`, and of colors from 0 to
  // 255. Returns the object.
  JsonValue warn_unknown_keys(const JsonValue& object, std::string_view definition);
  void check_keys(const JsonValue& object, std::span<const std::string_view> known_keys);

  SceneLoadInfo load_info;

 private:
  std::string record_dependency(const Path& file, std::string contents);
  void warn_byte_colors(const JsonValue& object);
  JsonDocument& parse_referenced_file(const JsonValue& name);

  std::deque<JsonDocument> documents_;
  std::map<Path, const JsonDocument*> shared_documents_;
  std::map<std::pair<const JsonDocument*, uint32_t>, JsonDocument*> mutable_documents_;
  std::map<Path, std::shared_ptr<const Image>> images_;
  std::set<std::string, std::less<>> unknown_keys_;
  std::set<std::string, std::less<>> byte_color_keys_;
};

// The file that a string names, relative to the file that holds the string.
Path resolve_path(const JsonValue& name);

// By its extension. A VRM avatar is a glTF file with optional extensions.
bool is_gltf_file(const Path& file);

// The key of a mesh object that names a JSON file to take the other keys from, if there is one.
JsonValue find_mesh_include(const JsonValue& mesh);

}  // namespace animate
