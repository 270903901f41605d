#pragma once

#include <compare>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/files.hpp"
#include "core/base/math.hpp"
#include "core/io/line_tokenizer.hpp"

namespace animate {

// A material or file name in an OBJ or MTL statement. A " #" in it is ambiguous (3ds Max writes
// "Material #1"), so both interpretations are retained until the name is resolved.
struct ObjName {
  std::string without_comment;
  std::string with_comment;

  auto operator<=>(const ObjName&) const = default;
};

// The arguments of the current statement, joined by '_', with which exporters replace spaces.
ObjName parse_material_name(const LineTokenizer& tokenizer);
// The text from token `first_token_index` to the end of the line, without enclosing quotes.
ObjName parse_file_name(const LineTokenizer& tokenizer, size_t first_token_index);

struct MtlTextureMap {
  ObjName file_name;  // empty if the map is absent
  vec2 scale{1};
  vec2 offset{0};
  bool is_clamped = false;
};

struct MtlMaterial {
  ObjName name;
  Path library;
  vec3 diffuse{1};
  vec3 specular{0};
  vec3 emission{0};
  float shininess = 1;
  float opacity = 1;
  bool has_dissolve = false;    // "d" takes precedence over "Tr"
  int illumination_model = -1;  // -1 if unspecified
  MtlTextureMap diffuse_map;
  MtlTextureMap specular_map;
  MtlTextureMap emission_map;
  MtlTextureMap alpha_map;
};

// Keywords are case-insensitive, and unknown ones are ignored. Throws InputError with the line
// number for a malformed Kd, Ks, Ke or Ns.
std::vector<MtlMaterial> parse_mtl(const Path& file, std::string_view text);

}  // namespace animate
