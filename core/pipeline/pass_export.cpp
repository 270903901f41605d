#include "core/pipeline/pass_export.hpp"

#include <array>
#include <cstring>
#include <format>
#include <glm/gtc/matrix_inverse.hpp>
#include <tuple>

#include "core/base/hash.hpp"
#include "core/pipeline/npy_format.hpp"

namespace animate {
namespace {

// Appends `Count` components of each pixel, starting at `First`, to `file`.
template <int First, int Count>
std::string append_components(std::string file, std::span<const vec4> pixels) {
  constexpr size_t pixel_size = Count * sizeof(float);
  size_t offset = file.size();
  file.resize(offset + pixels.size() * pixel_size);
  for (const vec4& pixel : pixels) {
    std::memcpy(&file[offset], &pixel[First], pixel_size);
    offset += pixel_size;
  }
  return file;
}

template <int Size, class Number>
std::string format_matrix_rows(const glm::mat<Size, Size, Number>& matrix) {
  std::array<std::array<double, Size>, Size> rows{};
  for (int row = 0; row < Size; ++row) {
    // Adding zero converts -0 to 0.
    for (int column = 0; column < Size; ++column) rows[row][column] = matrix[column][row] + 0.0;
  }
  return std::format("{}", rows);
}

}  // namespace

std::string encode_depth_npy(const GeometryBuffers& geometry) {
  return append_components<3, 1>(
      format_npy_header("f4", std::tuple(geometry.size.y, geometry.size.x)),
      geometry.normals_and_depths);
}

std::string encode_normal_npy(const GeometryBuffers& geometry) {
  return append_components<0, 3>(
      format_npy_header("f4", std::tuple(geometry.size.y, geometry.size.x, 3)),
      geometry.normals_and_depths);
}

std::string encode_id_npy(const GeometryBuffers& geometry) {
  std::string file = format_npy_header("i4", std::tuple(geometry.size.y, geometry.size.x));
  file += as_byte_string(std::span(geometry.object_indices));
  return file;
}

std::string encode_camera_json(const CameraView& view, const Scene& scene) {
  glm::dmat4 camera_to_world(view.camera_to_world);
  camera_to_world[3] += glm::dvec4(scene.world_origin, 0);
  const glm::dvec2 center = glm::dvec2(scene.image_size) / 2.0;
  const glm::dmat3 intrinsics(dvec3(view.projection[0][0] * center.x, 0, 0),
                              dvec3(0, view.projection[1][1] * center.y, 0), dvec3(center, 1));
  return std::format(R"({{
  "type": "{}",
  "width": {},
  "height": {},
  "world_to_camera": {},
  "projection": {},
  "intrinsics": {}
}}
)",
                     view.eye_position.w == 0 ? "orthographic" : "perspective", scene.image_size.x,
                     scene.image_size.y, format_matrix_rows(glm::affineInverse(camera_to_world)),
                     format_matrix_rows(view.projection), format_matrix_rows(intrinsics));
}

}  // namespace animate
