#pragma once

#include <map>

#include "core/io/json/json.hpp"

namespace animate {

class GltfFile;

// The decoded primitives of KHR_draco_mesh_compression. Primitives may share an accessor but not
// its data, so the keys are JSON node indices: of the primitive, and of a member of "attributes".
struct DracoPrimitives {
  std::map<uint32_t, std::vector<uint32_t>> triangle_indices;
  std::map<uint32_t, std::vector<float>> attributes;  // normalized integers are scaled
};

// Omits a primitive that the library cannot decode if its accessors have fallback data.
DracoPrimitives decode_draco_primitives(const GltfFile& file);

}  // namespace animate
