#include "core/io/obj/mtl_parser.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <format>

#include "core/base/strings.hpp"

namespace animate {
namespace {

// Parses the numeric prefix of `token`, or returns 0. Malformed optional values are not errors.
float parse_float_prefix(std::string_view token) {
  if (token.starts_with('+')) token.remove_prefix(1);
  float value = 0;
  std::from_chars(token.data(), token.data() + token.size(), value);
  return std::isfinite(value) ? value : 0;
}

// Validates every argument, and returns the first three. A single value fills all components.
vec3 parse_mtl_components(const LineTokenizer& tokenizer) {
  const auto tokens = tokenizer.get_tokens();
  if (tokens.size() == 1) tokenizer.throw_error(std::format("\"{}\" has no value", tokens[0]));
  vec3 components(0);
  for (size_t i = 1; i < tokens.size(); ++i) {
    const float value = tokenizer.parse_float(tokens[i]);
    if (i <= 3) components[static_cast<int>(i) - 1] = value;
  }
  return tokens.size() == 2 ? vec3(components.x) : components;
}

// Parses "map_* [-option value...]... file name".
MtlTextureMap parse_texture_map(const LineTokenizer& tokenizer) {
  // Each takes one value, followed by up to `optional_count` numbers.
  struct MapOption {
    std::string_view name;
    size_t optional_count = 0;
  };
  static constexpr auto options = std::to_array<MapOption>({{"-blendu"},
                                                            {"-blendv"},
                                                            {"-bm"},
                                                            {"-boost"},
                                                            {"-cc"},
                                                            {"-clamp"},
                                                            {"-colorspace"},
                                                            {"-imfchan"},
                                                            {"-mm", 1},
                                                            {"-o", 2},
                                                            {"-s", 2},
                                                            {"-t", 2},
                                                            {"-texres"},
                                                            {"-type"}});
  const auto tokens = tokenizer.get_tokens();
  MtlTextureMap map;
  size_t index = 1;
  while (index + 1 < tokens.size()) {
    const auto* option = std::ranges::find(options, tokens[index], &MapOption::name);
    if (option == options.end()) break;
    const size_t value_index = index + 1;
    // The last token belongs to the file name, even if it is numeric.
    const size_t end_index = std::min(value_index + 1 + option->optional_count, tokens.size() - 1);
    index = value_index + 1;
    while (index < end_index && parse_number(tokens[index])) ++index;
    if (option->name == "-clamp") {
      map.is_clamped = !tokens[value_index].starts_with("off");
    } else if (option->name == "-s" || option->name == "-o") {
      vec2& target = option->name == "-s" ? map.scale : map.offset;
      target.x = parse_float_prefix(tokens[value_index]);
      if (index > value_index + 1) target.y = parse_float_prefix(tokens[value_index + 1]);
    }
  }
  if (index < tokens.size()) map.file_name = parse_file_name(tokenizer, index);
  return map;
}

void parse_material_property(std::string_view keyword, const LineTokenizer& tokenizer,
                             MtlMaterial& material) {
  const auto arguments = tokenizer.get_tokens().subspan(1);
  if (keyword == "kd") {
    material.diffuse = parse_mtl_components(tokenizer);
  } else if (keyword == "ks") {
    material.specular = parse_mtl_components(tokenizer);
  } else if (keyword == "ke") {
    material.emission = parse_mtl_components(tokenizer);
  } else if (keyword == "ns") {
    material.shininess = parse_mtl_components(tokenizer).x;
  } else if (arguments.empty()) {
    return;
  } else if (keyword == "d") {
    // "-halo" requests view-dependent opacity, which is approximated by the constant factor.
    const bool is_halo = arguments.size() > 1 && arguments[0] == "-halo";
    material.opacity = parse_float_prefix(arguments[is_halo ? 1 : 0]);
    material.has_dissolve = true;
  } else if (keyword == "tr" && !material.has_dissolve) {
    material.opacity = 1 - parse_float_prefix(arguments[0]);
  } else if (keyword == "illum") {
    material.illumination_model =
        static_cast<int>(std::clamp(parse_float_prefix(arguments[0]), 0.F, 10.F));
  } else if (keyword == "map_kd") {
    material.diffuse_map = parse_texture_map(tokenizer);
  } else if (keyword == "map_ks") {
    material.specular_map = parse_texture_map(tokenizer);
  } else if (keyword == "map_ke") {
    material.emission_map = parse_texture_map(tokenizer);
  } else if (keyword == "map_d") {
    material.alpha_map = parse_texture_map(tokenizer);
  }
}

}  // namespace

ObjName parse_material_name(const LineTokenizer& tokenizer) {
  return {join_strings(tokenizer.get_tokens().subspan(1), "_"),
          join_strings(tokenizer.get_tokens_with_comment().subspan(1), "_")};
}

ObjName parse_file_name(const LineTokenizer& tokenizer, size_t first_token_index) {
  const auto unquote = [&](LineTokenizer::Tokens tokens) {
    const std::string_view text = get_source_text(tokens.subspan(first_token_index));
    const bool is_quoted = text.starts_with('"') && text.find('"', 1) == text.size() - 1;
    return std::string(is_quoted ? text.substr(1, text.size() - 2) : text);
  };
  return {unquote(tokenizer.get_tokens()), unquote(tokenizer.get_tokens_with_comment())};
}

std::vector<MtlMaterial> parse_mtl(const Path& file, std::string_view text) {
  LineTokenizer tokenizer(file, text);
  std::vector<MtlMaterial> materials;
  while (tokenizer.read_next_line()) {
    const std::string keyword = to_lowercase(tokenizer.get_tokens().front());
    if (keyword == "newmtl") {
      materials.push_back({.name = parse_material_name(tokenizer), .library = file});
      continue;
    }
    // Properties before the first "newmtl" define a material with an empty name.
    if (materials.empty()) materials.push_back({.library = file});
    parse_material_property(keyword, tokenizer, materials.back());
  }
  return materials;
}

}  // namespace animate
