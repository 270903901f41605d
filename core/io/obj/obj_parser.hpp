#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/files.hpp"
#include "core/base/math.hpp"
#include "core/io/obj/mtl_parser.hpp"

namespace animate {

// Zero-based indices into the attribute arrays of ObjData; -1 for an absent attribute.
struct ObjFaceVertex {
  int position_index = -1;
  int texcoord_index = -1;
  int normal_index = -1;
};

struct ObjFace {
  int vertex_count;
  int material_name_index;  // -1 before the first "usemtl"
  int smoothing_group;      // automatic before the first "s"
};

// The statements of a Wavefront OBJ file, in file order. Every index is in range.
struct ObjData {
  std::vector<dvec3> positions;
  std::vector<vec3> colors;  // empty, or one per position, in the file's scale
  std::vector<vec2> texcoords;
  std::vector<vec3> normals;  // NaN components are read as 0

  std::vector<ObjFace> faces;
  std::vector<ObjFaceVertex> face_vertices;  // of all faces, concatenated
  std::vector<ivec2> lines;
  std::vector<int> points;
  std::vector<int> line_material_name_indices;
  std::vector<int> point_material_name_indices;

  std::vector<ObjName> material_libraries;  // one per "mtllib"
  std::vector<ObjName> material_names;      // one per "usemtl"
  bool has_smoothing_groups = false;
  bool has_flat_groups = false;
};

// Ignores unknown statements. Throws InputError with the line number, or UnlocatedInputError if a
// limit is exceeded.
ObjData parse_obj_data(const Path& file, std::string_view text);

}  // namespace animate
