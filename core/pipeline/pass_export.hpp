#pragma once

#include <string>

#include "core/evaluation/evaluate_camera.hpp"
#include "core/render/renderer.hpp"

namespace animate {

// NumPy files of shape (height, width), or (height, width, 3) for the normals.
std::string encode_depth_npy(const GeometryBuffers& geometry);
std::string encode_normal_npy(const GeometryBuffers& geometry);
std::string encode_id_npy(const GeometryBuffers& geometry);

// `view` is in the render space of `scene`; the result is in world space.
std::string encode_camera_json(const CameraView& view, const Scene& scene);

}  // namespace animate
