#include "core/io/scene_json/overrides.hpp"

#include <algorithm>
#include <format>
#include <nlohmann/json.hpp>
#include <ranges>

#include "core/base/hash.hpp"
#include "core/base/limits.hpp"
#include "core/base/strings.hpp"
#include "core/io/load_context.hpp"
#include "core/io/scene_json/scene_options.hpp"

namespace animate {
namespace {

std::vector<std::string> split_json_pointer(const std::string& text) {
  std::vector<std::string> tokens;
  try {
    for (nlohmann::json::json_pointer pointer(text); !pointer.empty(); pointer.pop_back()) {
      tokens.push_back(pointer.back());
    }
  } catch (const nlohmann::json::parse_error&) {
    throw UnlocatedInputError("not a JSON pointer");
  }
  limits::max_json_depth.check_value(static_cast<double>(tokens.size()));
  std::reverse(tokens.begin(), tokens.end());
  return tokens;
}

struct MutableJsonRef {
  JsonDocument* document;
  uint32_t node;

  JsonValue get_value() const { return JsonValue(*document, node); }
};

uint32_t get_or_append_element(const MutableJsonRef& array, const std::string& token) {
  if (array.get_value().type() == JsonDocument::float_array) {
    array.document->unpack_float_array(array.node);
  }
  const std::vector<JsonValue> elements = array.get_value().get_elements();
  const auto count = static_cast<int64_t>(elements.size());
  const int64_t index = token == "-" ? count : parse_integer(token).value_or(-1);
  if (index < 0 || index > count) {
    array.get_value().throw_error(
        std::format("has no element \"{}\" to set: it has {}", token, count));
  }
  return index == count ? array.document->append_child(array.node, "")
                        : elements[index].get_node_index();
}

// The child named `token`, which is created if it is missing.
MutableJsonRef get_or_create_child(MutableJsonRef reference, const std::string& token,
                                   LoadContext& context) {
  JsonDocument::Node& node = reference.document->nodes[reference.node];
  if (node.type == JsonDocument::null) {
    if (parse_integer(token).value_or(0) > 0) {
      throw UnlocatedInputError(
          "the scene has no such array to change an element of; set the entire array");
    }
    node.type = token == "-" || token == "0" ? JsonDocument::array : JsonDocument::object;
  }
  if (reference.get_value().is_array()) {
    return {reference.document, get_or_append_element(reference, token)};
  }
  MutableJsonRef owner = reference;
  for (int depth = 1;; ++depth) {
    limits::max_include_depth.check_value(depth);
    const JsonValue object = owner.get_value();
    if (const JsonValue child = object[token]) return {owner.document, child.get_node_index()};
    if (const JsonValue name = object["json_" + token]) {
      return {&context.load_mutable_include(name), 0};
    }
    const JsonValue name = find_mesh_include(object);
    if (!name) return {reference.document, reference.document->append_child(reference.node, token)};
    owner = {&context.load_mutable_include(name), 0};
  }
}

const SceneOption& find_scene_option(std::string_view name) {
  const auto names = get_scene_options() | std::views::transform(&SceneOption::name) |
                     std::ranges::to<std::vector>();
  return get_scene_options()[parse_choice_index(name, names)];
}

// Returns `value` as JSON. Its path becomes absolute, as the scene resolves others against itself.
std::string resolve_environment_path(std::string_view value, const Path& referencing_file) {
  nlohmann::json json = nlohmann::json::parse(value, nullptr, false);
  const auto resolve_name = [&](std::string_view name) {
    return name == "studio"
               ? std::string(name)
               : (std::filesystem::current_path() / resolve_relative_path(referencing_file, name))
                     .string();
  };
  if (json.is_discarded()) return quote_json_string(resolve_name(value));
  nlohmann::json& name = json.contains("file") ? json["file"] : json;
  if (!name.is_string()) return std::string(value);
  name = resolve_name(name.get<std::string>());
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

// Whether `change` only enables a feature that the scene may configure with an object.
bool is_enabling_override(const Override& change) {
  return change.value == "true" &&
         std::ranges::any_of(get_scene_options(), [&](const SceneOption& option) {
           return option.kind == OptionKind::flag_or_object &&
                  change.pointer == std::format("/{}", option.key);
         });
}

void apply_override(const Override& change, JsonDocument& scene, LoadContext& context) {
  uint64_t& content_hash = context.load_info.content_hash;
  content_hash = hash_bytes(change.value, hash_bytes(change.pointer, content_hash));
  try {
    MutableJsonRef reference{&scene, 0};
    for (const std::string& token : split_json_pointer(change.pointer)) {
      reference = get_or_create_child(reference, token, context);
    }
    if (reference.get_value().is_object() && is_enabling_override(change)) return;
    const bool is_json = nlohmann::json::accept(change.value);
    JsonDocument::Node value = reference.document->nodes[reference.document->parse(
        is_json ? change.value : quote_json_string(change.value))];
    JsonDocument::Node& target = reference.document->nodes[reference.node];
    value.key = target.key;
    value.next = target.next;
    target = value;
  } catch (const UnlocatedInputError& error) {
    throw InputError(scene.file, std::format("cannot set {}", change.pointer), error.what());
  }
}

}  // namespace

void append_option_overrides(std::string_view name, std::string_view value, Overrides& overrides,
                             const Path& referencing_file) {
  const SceneOption& option = find_scene_option(name);
  const std::string key_pointer = std::format("/{}", option.key);
  const auto append_override = [&](std::string_view pointer, std::string_view json) {
    overrides.push_back({std::string(pointer), std::string(json)});
  };
  switch (option.kind) {
    case OptionKind::flag:
    case OptionKind::flag_or_object:
    case OptionKind::value:
      return append_override(key_pointer, value);
    case OptionKind::negated_flag:
      return append_override(key_pointer, value == "false" ? "true" : "false");
    case OptionKind::environment:
      return append_override(key_pointer, resolve_environment_path(value, referencing_file));
    case OptionKind::string:
      return append_override(key_pointer, quote_json_string(value));
    case OptionKind::array:
      return append_override(key_pointer, std::format("[{}]", value));
    case OptionKind::image_size: {
      const std::string size = to_lowercase(value);
      const auto dimensions = split_string(size, 'x');
      if (dimensions.size() != 2 || !parse_integer(dimensions[0]) ||
          !parse_integer(dimensions[1])) {
        throw UnlocatedInputError(std::format("\"{}\" is not a size such as 1920x1080", value));
      }
      // The scene's own `resolution` would scale the requested size.
      overrides.push_back({.pointer = "/resolution", .value = "null", .is_fallback = true});
      append_override("/image_width", dimensions[0]);
      return append_override("/image_height", dimensions[1]);
    }
    case OptionKind::assignment: {
      const size_t separator = value.find('=');
      if (!value.starts_with('/') || separator == std::string_view::npos) {
        throw UnlocatedInputError(
            std::format("\"{}\" is not an assignment such as /animation/length=60", value));
      }
      return append_override(value.substr(0, separator), value.substr(separator + 1));
    }
  }
}

void apply_overrides(const Overrides& overrides, JsonDocument& scene, LoadContext& context) {
  for (const Override& change : overrides) {
    const auto has_precedence = [&](const Override& other) {
      return !other.is_fallback && other.pointer == change.pointer;
    };
    if (change.is_fallback && std::ranges::any_of(overrides, has_precedence)) continue;
    apply_override(change, scene, context);
  }
}

}  // namespace animate
