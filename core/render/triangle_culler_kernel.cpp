#include <bit>

#include "core/render/triangle_culler.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/render/triangle_culler_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/render/triangle_setup_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animate::HWY_NAMESPACE {

// In samples: twice the sum of the projection error and of snapping to 1/256 of a sample.
inline constexpr float subpixel_epsilon = 3.F / 256;
inline constexpr float depth_epsilon = 2e-5F;
inline constexpr float clear_depth = 2;
// Triangles with more samples in their bounds are accepted without a test.
inline constexpr float max_tested_sample_count = 256;

inline constexpr hn::CappedTag<float, 8> row_tag;
inline constexpr int block_width = static_cast<int>(hn::MaxLanes(row_tag));
inline constexpr int block_height = 4;
using BlockRow = hn::Vec<decltype(row_tag)>;

// One triangle per lane, in SoA layout.
struct TriangleSetup {
  using LaneArray = std::array<float, lane_count>;
  // Edge functions of the offset from the first sample of the bounds; positive inside.
  std::array<LaneArray, 3> edge_dx, edge_dy, edge_origin;
  LaneArray edge_error_bound;  // of an edge function
  LaneArray min_depth, max_depth;
  std::array<int32_t, lane_count> depth_offset, width, height;
  uint32_t test_mask, accept_mask;  // one bit per lane
};

HWY_INLINE void setup_triangles(const TriangleCuller& culler, const Rect& bounds, int stride,
                                std::span<const ivec3> triangles, TriangleSetup& out) {
  const SimdTriangle triangle = load_triangles(culler.projected.vertices.data(), triangles);
  const auto& [a, b, c] = triangle;
  const SampleBounds sample_bounds = compute_sample_bounds(triangle, bounds, subpixel_epsilon);
  const auto& [origin, size] = sample_bounds;
  const uint32_t uncertain_mask = get_mask_bits(float_tag, a[3] + b[3] + c[3] > splat(0));
  const uint32_t overlap_mask = get_mask_bits(float_tag, sample_bounds.is_nonempty());
  out.accept_mask =
      uncertain_mask |
      (overlap_mask & get_mask_bits(float_tag, size[0] * size[1] > splat(max_tested_sample_count)));
  out.test_mask = overlap_mask & ~out.accept_mask;
  if (out.test_mask == 0) return;

  const SimdFloat twice_area = compute_twice_area(triangle);
  SimdFloat perimeter = splat(4 * subpixel_epsilon);
  for (size_t edge = 0; edge < 3; ++edge) {
    const SimdFloat4& from = triangle[edge];
    const auto [edge_dx, edge_dy] = compute_edge_gradient(triangle, edge, twice_area);
    store(edge_dx, out.edge_dx[edge].data());
    store(edge_dy, out.edge_dy[edge].data());
    store(edge_dx * (origin[0] + splat(0.5F) - from[0]) +
              edge_dy * (origin[1] + splat(0.5F) - from[1]),
          out.edge_origin[edge].data());
    perimeter = perimeter + hn::Abs(edge_dx) + hn::Abs(edge_dy);
  }
  const SimdFloat edge_error_bound = perimeter * splat(subpixel_epsilon / 2);
  out.test_mask &= ~get_mask_bits(
      float_tag, twice_area * splat(static_cast<float>(culler.culled_winding)) > edge_error_bound);

  // A sliver's depth gradient is steep, so depth may be extrapolated beyond its vertices.
  const SimdFloat min_depth = min3(a[2], b[2], c[2]);
  const SimdFloat max_depth = max3(a[2], b[2], c[2]);
  const SimdFloat depth_error_bound =
      splat(depth_epsilon) + (max_depth - min_depth) * (edge_error_bound + edge_error_bound) /
                                 hn::Max(hn::Abs(twice_area), splat(1e-20F));
  store(edge_error_bound, out.edge_error_bound.data());
  store(min_depth - depth_error_bound, out.min_depth.data());
  store(culler.is_opaque ? max_depth + depth_error_bound : splat(clear_depth),
        out.max_depth.data());
  const SimdFloat depth_offset =
      (origin[1] - splat(static_cast<float>(bounds.min.y))) * splat(static_cast<float>(stride)) +
      origin[0] - splat(static_cast<float>(bounds.min.x));
  hn::StoreU(hn::ConvertTo(int_tag, depth_offset), int_tag, out.depth_offset.data());
  hn::StoreU(hn::ConvertTo(int_tag, size[0]), int_tag, out.width.data());
  hn::StoreU(hn::ConvertTo(int_tag, size[1]), int_tag, out.height.data());
}

// Updates the depth of the samples that are certainly covered. Returns those that may be.
HWY_INLINE uint32_t rasterize_block(const TriangleSetup& setup, size_t lane, ivec2 offset,
                                    float* depths, int stride) {
  const auto broadcast = [&](const TriangleSetup::LaneArray& values) {
    return hn::Set(row_tag, values[lane]);
  };
  const BlockRow x = hn::Iota(row_tag, 0) + hn::Set(row_tag, static_cast<float>(offset.x));
  const BlockRow y = hn::Set(row_tag, static_cast<float>(offset.y));
  std::array<BlockRow, 3> edges;
  for (size_t edge = 0; edge < 3; ++edge) {
    edges[edge] = hn::MulAdd(
        x, broadcast(setup.edge_dx[edge]),
        hn::MulAdd(y, broadcast(setup.edge_dy[edge]), broadcast(setup.edge_origin[edge])));
  }
  const BlockRow edge_error_bound = broadcast(setup.edge_error_bound);
  uint32_t coverage_mask = 0;
  for (int row = 0; row < block_height; ++row, depths += stride) {
    const BlockRow inside = hn::Min(edges[0], hn::Min(edges[1], edges[2]));
    const BlockRow previous_depth = hn::LoadU(row_tag, depths);
    hn::StoreU(hn::IfThenElse(inside > edge_error_bound,
                              hn::Min(previous_depth, broadcast(setup.max_depth)), previous_depth),
               row_tag, depths);
    coverage_mask |= get_mask_bits(row_tag, inside >= hn::Neg(edge_error_bound)) << (8 * row);
    for (size_t edge = 0; edge < 3; ++edge) {
      edges[edge] = edges[edge] + broadcast(setup.edge_dy[edge]);
    }
  }
  return coverage_mask;
}

// Returns the end of the appended blocks.
HWY_INLINE TriangleCuller::CoverageBlock* append_coverage_blocks(
    const TriangleSetup& setup, uint32_t lane_mask, uint32_t first_triangle, float* depths,
    int stride, TriangleCuller::CoverageBlock* block) {
  for (; lane_mask != 0; lane_mask &= lane_mask - 1) {
    const int lane = std::countr_zero(lane_mask);
    if (((setup.accept_mask >> lane) & 1) != 0) {
      *block++ = {first_triangle + lane, 0, ~0U, -std::numeric_limits<float>::infinity()};
      continue;
    }
    for (int y = 0; y < setup.height[lane]; y += block_height) {
      for (int x = 0; x < setup.width[lane]; x += block_width) {
        const uint32_t depth_offset = setup.depth_offset[lane] + y * stride + x;
        const uint32_t coverage_mask =
            rasterize_block(setup, lane, {x, y}, depths + depth_offset, stride);
        *block = {first_triangle + lane, depth_offset, coverage_mask, setup.min_depth[lane]};
        block += coverage_mask != 0 ? 1 : 0;
      }
    }
  }
  return block;
}

HWY_INLINE bool is_potentially_visible(const TriangleCuller::CoverageBlock& block,
                                       const float* depths, ptrdiff_t stride) {
  uint32_t occluded_mask = 0;
  for (int row = 0; row < block_height; ++row) {
    occluded_mask |=
        get_mask_bits(row_tag, hn::LoadU(row_tag, depths + block.depth_offset + row * stride) <
                                   hn::Set(row_tag, block.min_depth))
        << (8 * row);
  }
  return (block.coverage_mask & ~occluded_mask) != 0;
}

void cull_triangles_simd(std::span<const ivec3> triangles, TriangleCuller& culler,
                         const Rect& bounds, std::vector<ivec3>& visible_triangles) {
  const int stride = bounds.size().x + block_width;
  culler.depths.assign(static_cast<size_t>(stride) * (bounds.size().y + block_height), clear_depth);
  float* depths = culler.depths.data();
  constexpr size_t max_new_block_count = lane_count * static_cast<size_t>(max_tested_sample_count);
  size_t block_count = 0;
  for (uint32_t first = 0; first < triangles.size(); first += lane_count) {
    if (culler.blocks.size() < block_count + max_new_block_count) {
      culler.blocks.resize(block_count + block_count / 4 + max_new_block_count);
    }
    const size_t count = std::min(lane_count, triangles.size() - first);
    TriangleSetup setup;
    setup_triangles(culler, bounds, stride, triangles.subspan(first), setup);
    const uint32_t lane_mask = (setup.test_mask | setup.accept_mask) & ((1U << count) - 1);
    block_count = append_coverage_blocks(setup, lane_mask, first, depths, stride,
                                         &culler.blocks[block_count]) -
                  culler.blocks.data();
  }

  visible_triangles.resize(block_count);
  size_t count = 0;
  uint32_t last_visible_index = ~0U;
  for (const TriangleCuller::CoverageBlock& block : std::span(culler.blocks).first(block_count)) {
    const bool is_new =
        is_potentially_visible(block, depths, stride) && block.triangle_index != last_visible_index;
    visible_triangles[count] = triangles[block.triangle_index];
    count += is_new ? 1 : 0;
    last_visible_index = is_new ? block.triangle_index : last_visible_index;
  }
  visible_triangles.resize(count);
}

}  // namespace animate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animate {

HWY_EXPORT(cull_triangles_simd);

void cull_triangles(std::span<const ivec3> triangles, TriangleCuller& culler,
                    std::vector<ivec3>& visible_triangles) {
  const Rect bounds = culler.projected.bounds.intersect(culler.scissor);
  if (bounds.empty()) return visible_triangles.clear();
  HWY_DYNAMIC_DISPATCH(cull_triangles_simd)(triangles, culler, bounds, visible_triangles);
}

}  // namespace animate
#endif
