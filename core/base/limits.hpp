#pragma once

#include <cstdint>
#include <string_view>

namespace animate {

// Input that exceeds a limit is rejected before its memory is allocated. docs/scenes.md lists the
// limits.
struct Limit {
  std::string_view description;
  int64_t max_value;

  // Throws UnlocatedInputError. Takes a double so that products of counts cannot overflow.
  void check_value(double value) const;
};

namespace limits {
inline constexpr Limit max_image_dimension{"pixels per dimension", 16'384};
inline constexpr Limit max_pixel_count{"pixels per image", 1 << 27};
inline constexpr Limit max_supersampling_factor{"samples per pixel per axis", 16};
inline constexpr Limit max_frame_count{"frames", 10'000'000};
inline constexpr Limit max_substep_count{"steps per frame", 1'000'000};
// JSON indices are stored as float32, which represents integers exactly up to 2^24.
inline constexpr Limit max_vertex_count{"vertices per mesh", 1 << 24};
inline constexpr Limit max_spring_count{"springs per mesh", 1 << 25};
inline constexpr Limit max_chain_link_count{"links per chain", 100'000};
inline constexpr Limit max_joint_count{"joints", 65'536};
inline constexpr Limit max_light_count{"lights", 256};
inline constexpr Limit max_subdivision_level{"subdivision levels", 12};
inline constexpr Limit max_bezier_degree{"degrees of a Bezier curve", 100};
inline constexpr Limit max_curve_point_count{"curve points", 1 << 20};
inline constexpr Limit max_polygon_vertex_count{"vertices per polygon", 4096};
inline constexpr Limit max_accessor_component_count{"components per glTF accessor", 1 << 27};
inline constexpr Limit max_decompressed_bytes{"decompressed bytes per glTF file", int64_t{1} << 31};
inline constexpr Limit max_json_depth{"levels of JSON nesting", 100};
inline constexpr Limit max_include_depth{"levels of includes", 32};
inline constexpr Limit max_file_bytes{"bytes per file", (int64_t{1} << 31) - 1};
inline constexpr Limit max_submission_image_bytes{"bytes per submitted image", 1 << 26};
inline constexpr Limit max_submission_file_count{"files per submission", 200'000};
inline constexpr Limit max_thread_count{"threads", 1024};
}  // namespace limits

}  // namespace animate
