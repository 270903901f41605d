#include "core/io/load_context.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>

#include "core/base/hash.hpp"
#include "core/base/strings.hpp"
#include "core/image/decode.hpp"
#include "core/io/scene_json/scene_schema.hpp"

namespace animate {
namespace {

bool is_ignored_key(std::string_view key) {
  return key.starts_with("path_") || std::ranges::contains(get_schema_keys("ignored"), key);
}

// The maximum number in a flat or nested array, or NaN unless all are integers from 0 to 255.
float find_max_byte_value(const JsonValue& array) {
  float max_value = 0;
  if (array.type() == JsonDocument::array) {
    for (const JsonValue& row : array.get_elements()) {
      const float row_max = find_max_byte_value(row);
      if (std::isnan(row_max)) return row_max;
      max_value = std::max(max_value, row_max);
    }
  } else if (array.type() == JsonDocument::float_array) {
    std::vector<float> scratch;
    for (const float value : array.as_float_array(scratch)) {
      if (value != std::clamp(std::floor(value), 0.F, 255.F)) return NAN;
      max_value = std::max(max_value, value);
    }
  } else if (array.is_number()) {
    max_value = array.as_float();
  }
  return max_value;
}

}  // namespace

JsonDocument& LoadContext::store_document(JsonDocument document) {
  JsonDocument& stored = documents_.emplace_back(std::move(document));
  for (const uint32_t node_index : stored.duplicate_key_nodes) {
    const JsonValue member(stored, node_index);
    if (is_ignored_key(member.key())) continue;
    add_warning(
        std::format("{}: duplicate key; only its last value is used", member.format_location()));
  }
  return stored;
}

void LoadContext::warn_byte_colors(const JsonValue& object) {
  constexpr auto color_keys = std::to_array<std::string_view>(
      {"ambient", "background", "color", "colors", "kd", "ke", "ks"});
  constexpr float max_overexposure = 10;  // smaller factors may be intentional
  for (const JsonValue& member : object.get_members()) {
    if (!member.is_array() || !std::ranges::contains(color_keys, member.key()) ||
        byte_color_keys_.contains(member.key())) {
      continue;
    }
    if (const float max_value = find_max_byte_value(member); max_value > max_overexposure) {
      byte_color_keys_.emplace(member.key());
      add_warning(
          std::format("{}: color components range from 0 to 1, but one is {}; divide them by 255, "
                      "or write \"#rrggbb\"",
                      member.format_location(), max_value));
    }
  }
}

std::string LoadContext::record_dependency(const Path& file, std::string contents) {
  load_info.input_files.push_back(file);
  load_info.content_hash = hash_bytes(contents, load_info.content_hash);
  return contents;
}

std::string LoadContext::read_bytes(const Path& file) {
  return record_dependency(file, read_file(file));
}

std::string LoadContext::read_text(const Path& file) {
  return record_dependency(file, animate::read_text(file));
}

std::shared_ptr<const Image> LoadContext::load_image(const Path& file) {
  auto& image = images_[file];
  if (image) return image;
  const std::string contents = read_bytes(file);
  try {
    return image = std::make_shared<Image>(flip_vertical(decode_texture(contents)));
  } catch (const UnlocatedInputError& error) {
    throw UnlocatedInputError(std::format("{}: {}", file.string(), error.what()));
  }
}

JsonDocument& LoadContext::parse_referenced_file(const JsonValue& name) {
  const Path file = resolve_path(name);
  return store_document(
      parse_json(file, name.with_error_location([&] { return read_text(file); })));
}

JsonValue LoadContext::load_include(const JsonValue& name) {
  const auto edited = mutable_documents_.find({name.get_document(), name.get_node_index()});
  if (edited != mutable_documents_.end()) return JsonValue(*edited->second);
  const JsonDocument*& document = shared_documents_[resolve_path(name)];
  if (document == nullptr) document = &parse_referenced_file(name);
  return JsonValue(*document);
}

JsonDocument& LoadContext::load_mutable_include(const JsonValue& name) {
  JsonDocument*& document = mutable_documents_[{name.get_document(), name.get_node_index()}];
  if (document == nullptr) document = &parse_referenced_file(name);
  return *document;
}

void LoadContext::add_warning(std::string message) {
  auto& warnings = load_info.warnings;
  if (std::ranges::contains(warnings, message)) return;
  constexpr size_t max_warning_count = 100;
  if (warnings.size() < max_warning_count) warnings.push_back(std::move(message));
}

void LoadContext::check_keys(const JsonValue& object,
                             std::span<const std::string_view> known_keys) {
  constexpr size_t max_unknown_key_count = 100;
  for (const JsonValue& member : object.get_members()) {
    const std::string_view key = member.key();
    if (std::ranges::contains(known_keys, key) || is_ignored_key(key)) continue;
    if (unknown_keys_.size() == max_unknown_key_count || !unknown_keys_.emplace(key).second) {
      continue;
    }
    add_warning(std::format("{}: unknown key; the nearest is \"{}\"", member.format_location(),
                            find_closest_match(key, known_keys)));
  }
}

JsonValue LoadContext::warn_unknown_keys(const JsonValue& object, std::string_view definition) {
  if (!object) return object;
  check_keys(object, get_schema_keys(definition));
  warn_byte_colors(object);
  return object;
}

Path resolve_path(const JsonValue& name) {
  return resolve_relative_path(name.file(), name.as_string());
}

bool is_gltf_file(const Path& file) {
  const std::string extension = get_lowercase_extension(file);
  return extension == ".gltf" || extension == ".glb" || extension == ".vrm";
}

JsonValue find_mesh_include(const JsonValue& mesh) {
  const JsonValue file = mesh["file"];
  const JsonValue json_mesh = mesh["json_mesh"];
  if (file && json_mesh) file.throw_error("give either \"file\" or \"json_mesh\"");
  return file && get_lowercase_extension(file.as_string()) == ".json" ? file : json_mesh;
}

}  // namespace animate
