#include "core/io/obj/obj_parser.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <format>
#include <map>
#include <utility>

#include "core/base/limits.hpp"
#include "core/base/strings.hpp"
#include "core/geometry/hard_edges.hpp"
#include "core/io/line_tokenizer.hpp"

namespace animate {
namespace {

class ObjParser {
 public:
  ObjParser(const Path& file, std::string_view text)
      : tokenizer_(file, text, LineContinuation::backslash) {}

  ObjData parse() && {
    while (tokenizer_.read_next_line()) parse_statement();
    if (data_.positions.empty()) {
      tokenizer_.throw_error("the file has no vertices");
    }
    for (const Attribute& attribute : attributes_) {
      if (attribute.max_index > attribute.count) {
        throw_index_error(attribute, attribute.max_index, attribute.max_index_line_number);
      }
    }
    if (!data_.colors.empty()) data_.colors.resize(data_.positions.size(), vec3(1));
    return std::move(data_);
  }

 private:
  using Tokens = LineTokenizer::Tokens;

  // An element may reference a later vertex, so max_index is checked at the end of the file.
  struct Attribute {
    std::string_view keyword;
    size_t min_component_count;
    int64_t count = 0;
    int64_t max_index = 0;  // one-based
    size_t max_index_line_number = 0;
  };
  enum AttributeIndex { position, texcoord, normal };

  void parse_statement() {
    const std::string_view keyword = tokenizer_.get_tokens().front();
    const Tokens arguments = tokenizer_.get_tokens().subspan(1);
    if (keyword == "v") {
      const auto [x, y, z, red, green, blue] = parse_components(position, arguments);
      if (arguments.size() >= 6) {
        data_.colors.resize(data_.positions.size(), vec3(1));
        data_.colors.emplace_back(red, green, blue);
      }
      data_.positions.emplace_back(x, y, z);
    } else if (keyword == "vt") {
      const auto components = parse_components(texcoord, arguments);
      data_.texcoords.emplace_back(components[0], components[1]);
    } else if (keyword == "vn") {
      const auto components = parse_components(normal, arguments);
      data_.normals.emplace_back(components[0], components[1], components[2]);
    } else if (keyword == "f") {
      parse_face(arguments);
    } else if (keyword == "l") {
      parse_polyline(arguments);
    } else if (keyword == "p") {
      check_vertex_count(1);
      for (const auto token : arguments) data_.points.push_back(parse_vertex(token).position_index);
      data_.point_material_name_indices.resize(data_.points.size(), get_material_name_index());
    } else if (keyword == "usemtl") {
      data_.material_names.push_back(parse_material_name(tokenizer_));
    } else if (keyword == "mtllib" && !arguments.empty()) {
      data_.material_libraries.push_back(parse_file_name(tokenizer_, 1));
    } else if (keyword == "s" && !arguments.empty()) {
      parse_smoothing_group(arguments[0]);
    }
  }

  int get_material_name_index() const { return static_cast<int>(data_.material_names.size()) - 1; }

  // Groups are numbered in order of first use, as 3ds Max writes 32-bit masks and others "on".
  void parse_smoothing_group(std::string_view name) {
    const bool is_flat = to_lowercase(name) == "off" || parse_number(name) == 0.0;
    (is_flat ? data_.has_flat_groups : data_.has_smoothing_groups) = true;
    const int next_group = static_cast<int>(smoothing_groups_.size()) + 1;
    smoothing_group_ = is_flat ? flat_smoothing_group
                               : smoothing_groups_.try_emplace(name, next_group).first->second;
  }

  // Validates every argument, and returns the first six, padded with zeros.
  std::array<double, 6> parse_components(AttributeIndex attribute_index, Tokens arguments) {
    Attribute& attribute = attributes_[attribute_index];
    if (arguments.size() < attribute.min_component_count) {
      tokenizer_.throw_error(std::format("\"{}\" needs {}, not {}", attribute.keyword,
                                         format_count(attribute.min_component_count, "number"),
                                         arguments.size()));
    }
    std::array<double, 6> components{};
    for (size_t i = 0; i < arguments.size(); ++i) {
      // Exporters write NaN, in C's or MSVC's notation, as the normal of a degenerate face.
      const std::string_view token = arguments[i];
      if (attribute_index == normal &&
          (token.substr(0, 4).contains("nan") || token.substr(0, 7).contains(".#IND"))) {
        continue;
      }
      const double value = tokenizer_.parse_double(token);
      if (i < components.size()) components[i] = value;
    }
    limits::max_vertex_count.check_value(static_cast<double>(++attribute.count));
    return components;
  }

  void parse_face(Tokens arguments) {
    check_vertex_count(3);
    limits::max_polygon_vertex_count.check_value(static_cast<double>(arguments.size()));
    data_.faces.push_back({.vertex_count = static_cast<int>(arguments.size()),
                           .material_name_index = get_material_name_index(),
                           .smoothing_group = smoothing_group_});
    for (const auto token : arguments) data_.face_vertices.push_back(parse_vertex(token));
  }

  void parse_polyline(Tokens arguments) {
    check_vertex_count(2);
    int previous = parse_vertex(arguments.front()).position_index;
    for (const auto token : arguments.subspan(1)) {
      const int current = parse_vertex(token).position_index;
      data_.lines.emplace_back(std::exchange(previous, current), current);
    }
    data_.line_material_name_indices.resize(data_.lines.size(), get_material_name_index());
  }

  void check_vertex_count(size_t min_count) const {
    const Tokens tokens = tokenizer_.get_tokens();
    if (tokens.size() > min_count) return;
    tokenizer_.throw_error(std::format("\"{}\" needs at least {} {}, not {}", tokens.front(),
                                       min_count, min_count == 1 ? "vertex" : "vertices",
                                       tokens.size() - 1));
  }

  // Parses "v", "v/vt", "v//vn" or "v/vt/vn". An empty or zero vt or vn field means absent.
  ObjFaceVertex parse_vertex(std::string_view token) {
    std::array indices{-1, -1, -1};
    const char* cursor = token.data();
    const char* const end = cursor + token.size();
    for (int field = position; field <= normal && cursor != end; ++field) {
      if (field == texcoord && *cursor == '/') {
        ++cursor;
        continue;
      }
      int64_t index = 0;
      const auto [next, error] = std::from_chars(cursor + (*cursor == '+' ? 1 : 0), end, index);
      if (error != std::errc() || (next != end && (*next != '/' || field == normal))) {
        tokenizer_.throw_error(
            std::format("\"{}\" is not a vertex reference such as 1/2/3", token.substr(0, 40)));
      }
      if (index != 0 || field == position) {
        indices[field] = resolve_index(attributes_[field], index);
      }
      cursor = next == end ? end : next + 1;
    }
    return {indices[position], indices[texcoord], indices[normal]};
  }

  // Converts a one-based index, or a negative one relative to the current count, to zero-based.
  int resolve_index(Attribute& attribute, int64_t index) const {
    if (index == 0 || index < -attribute.count) {
      throw_index_error(attribute, index, tokenizer_.get_line_number());
    }
    if (index > attribute.max_index) {
      attribute.max_index = index;
      attribute.max_index_line_number = tokenizer_.get_line_number();
    }
    return static_cast<int>(index < 0 ? attribute.count + index : index - 1);
  }

  [[noreturn]] void throw_index_error(const Attribute& attribute, int64_t index,
                                      size_t line_number) const {
    tokenizer_.throw_line_error(
        line_number, std::format("index {} is out of range: there are {} \"{}\" lines", index,
                                 attribute.count, attribute.keyword));
  }

  LineTokenizer tokenizer_;
  ObjData data_;
  std::map<std::string_view, int> smoothing_groups_;
  int smoothing_group_ = automatic_smoothing_group;
  std::array<Attribute, 3> attributes_{{{"v", 3}, {"vt", 1}, {"vn", 3}}};
};

}  // namespace

ObjData parse_obj_data(const Path& file, std::string_view text) {
  return ObjParser(file, text).parse();
}

}  // namespace animate
