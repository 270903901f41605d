#pragma once

#include <array>
#include <span>
#include <string_view>

namespace animate {

// In the order of ToneMapping.
inline constexpr std::array<std::string_view, 3> tone_mapping_names{"neutral", "aces", "none"};
inline constexpr std::array<std::string_view, 2> up_axis_names{"y", "z"};

// How an option's argument becomes overrides.
enum class OptionKind {
  flag,            // no argument; sets `key` to true
  flag_or_object,  // the same, but keeps an object that the scene already has at `key`
  negated_flag,    // no argument; sets `key`, which another option defines, to false
  environment,     // JSON, `studio`, or a path
  value,           // JSON, or else a string
  string,          // always a string, even if it parses as JSON
  array,           // comma-separated JSON values
  image_size,      // WxH; sets image_width and image_height
  assignment,      // /POINTER=VALUE
};

// A command-line and suite option that overrides a top-level scene key. The option's definition,
// its override, the key's schema entry, the man page and completion are all derived from this.
struct SceneOption {
  std::string_view name;
  std::string_view short_name;
  std::string_view key;  // empty if the option has no key of its own
  OptionKind kind = OptionKind::flag;
  std::string_view value_name;  // lowercase alternatives between `|` are offered as completions
  std::span<const std::string_view> choices;  // replaces `value_name`
  std::string_view group;
  std::string_view help;
  std::string_view description;  // of the key in the schema; defaults to `help`
  std::string_view schema;       // JSON Schema members; defaults to an enum of `choices`, or a flag

  constexpr bool is_flag() const {
    return kind == OptionKind::flag || kind == OptionKind::flag_or_object ||
           kind == OptionKind::negated_flag;
  }
  constexpr bool defines_key() const { return !key.empty() && kind != OptionKind::negated_flag; }
};

std::span<const SceneOption> get_scene_options();

}  // namespace animate
