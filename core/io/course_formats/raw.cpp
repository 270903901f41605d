#include "core/io/course_formats/raw.hpp"

#include <algorithm>
#include <format>
#include <functional>
#include <utility>

#include "core/base/limits.hpp"
#include "core/base/strings.hpp"
#include "core/geometry/crease_normals.hpp"
#include "core/io/line_tokenizer.hpp"

namespace animate {
namespace {

// One line's three or four vectors.
using RawRecord = std::span<const dvec3>;

struct RawRecords {
  std::vector<dvec3> vectors;
  std::vector<uint8_t> vector_counts;  // one per record

  bool all_of(std::function_ref<bool(RawRecord)> predicate) const {
    const dvec3* next = vectors.data();
    return std::ranges::all_of(vector_counts, [&](size_t count) {
      return predicate({std::exchange(next, next + count), count});
    });
  }
};

bool is_color(dvec3 vector) {
  return clamp(vector, 0.0, 1.0) == vector;
}

bool is_planar(RawRecord record) {
  const auto get_edge = [&](int index) { return record[index] - record[0]; };
  const double extent = std::max({length(get_edge(1)), length(get_edge(2)), length(get_edge(3))});
  return std::abs(dot(cross(get_edge(1), get_edge(2)), get_edge(3))) <=
         1e-5 * extent * extent * extent;
}

RawRecords read_raw_records(LineTokenizer& tokenizer, size_t byte_count) {
  RawRecords records;
  // An estimate for numbers with six decimals, which avoids most reallocation.
  constexpr size_t bytes_per_vector = 27;
  records.vectors.reserve(
      std::min<size_t>(byte_count / bytes_per_vector, limits::max_vertex_count.max_value));
  while (tokenizer.read_next_line()) {
    auto tokens = tokenizer.get_tokens();
    const auto is_name = [](std::string_view token) { return !parse_number(token); };
    // A line of 9 or more tokens with a malformed first number is an error, not an object name.
    if (is_name(tokens[0]) && (tokens.size() < 9 || is_name(tokens[1]))) {
      if (tokens.size() >= 9 && tokens[0].contains(',')) {
        tokenizer.parse_double(tokens[0]);
      }
      continue;
    }
    if ((tokens.size() == 10 || tokens.size() == 13) && is_name(tokens.back())) {
      tokens = tokens.first(tokens.size() - 1);  // a texture name
    }
    if (tokens.size() != 9 && tokens.size() != 12) {
      tokenizer.throw_error(std::format("expected 9 or 12 numbers, not {}", tokens.size()));
    }
    records.vector_counts.push_back(tokens.size() / 3);
    for (size_t i = 0; i < tokens.size(); i += 3) {
      dvec3& vector = records.vectors.emplace_back();
      for (int axis = 0; axis < 3; ++axis) vector[axis] = tokenizer.parse_double(tokens[i + axis]);
    }
    limits::max_vertex_count.check_value(3.0 * static_cast<double>(records.vector_counts.size()));
  }
  return records;
}

RawLayout infer_layout(const Path& file, const RawRecords& records) {
  const auto has_leading_color = [](RawRecord record) {
    return record.size() == 4 && is_color(record[0]);
  };
  if (!records.all_of(has_leading_color) || records.all_of(is_planar)) return RawLayout::quads;
  if (std::ranges::all_of(records.vectors, is_color)) {
    throw InputError(
        file,
        "lines of 12 numbers could be quads or colored triangles; select one with "
        "the mesh key \"raw_layout\": \"quads\" or \"colored_triangles\" (for a standalone "
        "file, --set /meshes/0/raw_layout=quads)");
  }
  return RawLayout::colored_triangles;
}

}  // namespace

Model parse_raw(const Path& file, std::string_view text, RawLayout layout, OriginMode origin_mode) {
  LineTokenizer tokenizer(file, text);
  RawRecords records = read_raw_records(tokenizer, text.size());
  if (records.vectors.empty()) tokenizer.throw_error("the file has no triangles");
  if (layout == RawLayout::automatic) layout = infer_layout(file, records);
  const bool is_colored = layout == RawLayout::colored_triangles;
  Model model;
  Mesh& mesh = model.mesh;
  // The colors are removed in place.
  std::vector<dvec3>& positions = records.vectors;
  int vertex_count = 0;
  for (size_t source = 0; int count : records.vector_counts) {
    if (is_colored) {
      mesh.colors.insert(mesh.colors.end(), 3,
                         vec4(count == 4 ? vec3(positions[source++]) : vec3(1), 1));
      count = 3;
    }
    if (count == 4) {
      mesh.quads.push_back(vertex_count + ivec4(0, 1, 2, 3));
    } else {
      mesh.triangles.push_back(vertex_count + ivec3(0, 1, 2));
    }
    while (count-- > 0) positions[vertex_count++] = positions[source++];
  }
  positions.resize(vertex_count);
  model.origin = choose_local_origin(positions, origin_mode);
  mesh.positions = subtract_origin(std::exchange(positions, {}), model.origin);
  mesh.normals = compute_crease_angle_normals(mesh);
  return model;
}

}  // namespace animate
