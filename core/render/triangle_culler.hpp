#pragma once

#include "core/render/projection.hpp"

namespace animate {

// Conservative coverage and occlusion culling within one mesh. llvmpipe takes ten times longer to
// set up a small triangle than this takes to prove it invisible. A triangle that rounding could
// make visible is retained, so culling never changes the image.
struct TriangleCuller {
  ProjectedVertices projected;
  Rect scissor;  // in samples
  bool is_opaque = true;
  int culled_winding = 0;  // 1 culls counterclockwise triangles, and -1 clockwise ones

  // The remaining members are scratch memory.

  // The samples of one block that a triangle may cover.
  struct CoverageBlock {
    uint32_t triangle_index = 0;
    uint32_t depth_offset = 0;  // in `depths`
    uint32_t coverage_mask = 0;
    float min_depth = 0;
  };
  std::vector<CoverageBlock> blocks;
  std::vector<float> depths;  // for each sample, an upper bound on the visible depth
};

// Replaces `visible_triangles` with the triangles, in order, that may cover a sample of the
// scissor.
void cull_triangles(std::span<const ivec3> triangles, TriangleCuller& culler,
                    std::vector<ivec3>& visible_triangles);

}  // namespace animate
