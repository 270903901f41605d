#include "core/io/scene_json/scene_schema.hpp"

#include <format>
#include <map>
#include <ranges>
#include <vector>

#include "core/base/strings.hpp"
#include "core/io/json/json.hpp"
#include "core/io/scene_json/scene_options.hpp"
#include "core/physics/mass_spring/mass_spring_system.hpp"

namespace animate {
namespace {

// Its placeholders are comments, so it parses without substitution.
constexpr char schema_template[] = {
#embed "core/io/scene_json/scene.schema.json.in" suffix(, 0)
};

std::string format_schema_enum(std::span<const std::string_view> choices) {
  return std::format(R"("enum": [{}])",
                     join_strings(choices | std::views::transform(quote_json_string), ", "));
}

std::string format_schema_property(const SceneOption& option) {
  std::string constraints(option.schema);
  if (constraints.empty()) {
    constraints =
        option.is_flag() ? R"("$ref": "#/$defs/flag")" : format_schema_enum(option.choices);
  }
  return std::format(
      R"("{}": {{{}, "description": {}}},)", option.key, constraints,
      quote_json_string(option.description.empty() ? option.help : option.description));
}

}  // namespace

std::string make_scene_schema() {
  std::vector<std::string> properties;
  for (const SceneOption& option : get_scene_options()) {
    if (option.defines_key()) properties.push_back(format_schema_property(option));
  }
  std::string schema = schema_template;
  const auto substitute = [&](std::string_view placeholder, std::string_view text) {
    schema.replace(schema.find(placeholder), placeholder.size(), text);
  };
  substitute("/* scene_options */", join_strings(properties, "\n        "));
  substitute("/* integrator_names */", format_schema_enum(integrator_names));
  return schema;
}

std::span<const std::string_view> get_schema_keys(std::string_view definition) {
  static const JsonDocument schema = parse_json("schema", schema_template);
  static const auto keys_by_definition = [] {
    std::map<std::string_view, std::vector<std::string_view>> keys;
    for (const JsonValue& entry : JsonValue(schema)["$defs"].get_members()) {
      for (const JsonValue& property : entry["properties"].get_members()) {
        keys[entry.key()].push_back(property.key());
      }
    }
    for (const SceneOption& option : get_scene_options()) {
      if (option.defines_key()) keys["scene"].push_back(option.key);
    }
    return keys;
  }();
  return keys_by_definition.at(definition);
}

}  // namespace animate
