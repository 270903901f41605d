#include "core/io/course_formats/skel.hpp"

#include <format>

#include "core/base/limits.hpp"
#include "core/base/strings.hpp"
#include "core/io/line_tokenizer.hpp"

namespace animate {

std::vector<Node> parse_skel(const Path& file, std::string_view text) {
  LineTokenizer tokenizer(file, text);
  std::vector<Node> joints;
  while (tokenizer.read_next_line()) {
    const auto tokens = tokenizer.get_tokens();
    if (tokens.size() != 4) {
      tokenizer.throw_error(
          std::format("expected \"x y z parent\", not {}", format_count(tokens.size(), "value")));
    }
    const int parent = tokenizer.parse_int(tokens[3]);
    if (parent < -1 || parent >= static_cast<int>(joints.size())) {
      tokenizer.throw_error(std::format("parent {} is neither -1 nor one of the {} before it",
                                        parent, format_count(joints.size(), "joint")));
    }
    const dvec3 offset{tokenizer.parse_double(tokens[0]), tokenizer.parse_double(tokens[1]),
                       tokenizer.parse_double(tokens[2])};
    joints.push_back(
        {.parent_index = parent < 0 ? std::nullopt : std::optional(parent), .translation = offset});
    limits::max_joint_count.check_value(static_cast<double>(joints.size()));
  }
  if (joints.empty()) tokenizer.throw_line_error(1, "the file has no joints");
  return joints;
}

SkinWeights parse_attach(const Path& file, std::string_view text, size_t joint_count,
                         size_t vertex_count) {
  LineTokenizer tokenizer(file, text);
  SkinWeights weights;
  size_t column_count = joint_count - 1;
  while (tokenizer.read_next_line()) {
    const auto tokens = tokenizer.get_tokens();
    if (weights.get_vertex_count() == 0 && tokens.size() == joint_count) column_count = joint_count;
    if (tokens.size() != column_count) {
      tokenizer.throw_error(std::format("expected {} for a skeleton of {}, not {}",
                                        format_count(column_count, "weight"),
                                        format_count(joint_count, "joint"), tokens.size()));
    }
    if (weights.get_vertex_count() == vertex_count) {
      tokenizer.throw_error(
          std::format("there are more rows than the mesh's {} vertices", vertex_count));
    }
    for (size_t column = 0; column < column_count; ++column) {
      const auto weight = tokens[column] == "0" ? 0 : tokenizer.parse_float(tokens[column]);
      if (weight < 0) {
        tokenizer.throw_error(std::format("the weight {} is negative", format_number(weight)));
      }
      weights.add_influence(static_cast<int>(column + joint_count - column_count), weight);
    }
    weights.end_vertex();
  }
  if (weights.get_vertex_count() < vertex_count) {
    tokenizer.throw_error(std::format("the file ends after {}, but the mesh has {} vertices",
                                      format_count(weights.get_vertex_count(), "row"),
                                      vertex_count));
  }
  return weights;
}

}  // namespace animate
