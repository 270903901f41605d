#include <bit>

#include "core/raster/bin.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/raster/rasterization_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/raster/fixed_point_inl.hpp"
#include "core/raster/fragment_stage_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animate::HWY_NAMESPACE {
namespace {

using namespace raster;
using IntLanes = std::array<int32_t, lane_count>;
using FloatLanes = std::array<float, lane_count>;

// Insertion sort is quadratic, so a sample's nearer fragments beyond this many stay unsorted. It
// exceeds max_sorted_layer_count, as fragments with an alpha of 0 count too.
constexpr size_t max_layer_search_length = 8 * max_sorted_layer_count;

struct DepthBias {
  float slope_factor = 0;
  float step_count = 0;  // of a 24-bit depth buffer
};

constexpr DepthBias shadow_bias{shadow_slope_bias, shadow_constant_bias};
// Keeps a blended decal on an opaque surface. Snapping moves each of the two by up to half a
// subpixel along both axes.
constexpr DepthBias decal_bias{-2 / subpixel_count, -4};

// One primitive per lane, relative to the first sample of the first block of its bounding box.
struct alignas(64) PrimitiveSetup {
  // Integer edge functions; a sample is covered if none is negative.
  std::array<IntLanes, 3> edge_dx, edge_dy, edge_origin;
  std::array<IntLanes, 3> edge_block_max;  // the largest increase within a block
  FloatLanes vertex_depth, depth_dx, depth_dy;
  std::array<FloatLanes, 2> origin_from_vertex;
  IntLanes first_block;
  std::array<IntLanes, 2> block_counts;
};

HWY_INLINE void store_lanes(SimdInt value, IntLanes& lanes) {
  hn::Store(value, int_tag, lanes.data());
}

// The edge function is scaled down by the subpixel count, and floored, which keeps its sign.
HWY_INLINE void setup_edge(const SimdFloat2& gradient, const SimdFloat4& from,
                           const SimdFloat2& origin, size_t edge, PrimitiveSetup& setup) {
  const SimdInt zero = hn::Zero(int_tag);
  const SimdInt dx = convert_to_subpixels(gradient[0]);
  const SimdInt dy = convert_to_subpixels(gradient[1]);
  const SimdInt x = convert_to_subpixels(origin[0] - from[0]);
  const SimdInt y = convert_to_subpixels(origin[1] - from[1]);
  const SimdInt fraction_mask = hn::Set(int_tag, (1 << subpixel_bit_count) - 1);
  // The fill rule: a sample on an edge belongs to the triangle to its right, or else above it.
  const auto excludes_edge = hn::Or(dx < zero, hn::And(dx == zero, dy < zero));
  const SimdInt fraction =
      dx * (x & fraction_mask) + dy * (y & fraction_mask) + hn::VecFromMask(int_tag, excludes_edge);
  store_lanes(dx, setup.edge_dx[edge]);
  store_lanes(dy, setup.edge_dy[edge]);
  store_lanes(dx * hn::ShiftRight<subpixel_bit_count>(x) +
                  dy * hn::ShiftRight<subpixel_bit_count>(y) +
                  hn::ShiftRight<subpixel_bit_count>(fraction),
              setup.edge_origin[edge]);
  const SimdInt step = hn::Max(dx, zero) + hn::Max(dy, zero);
  store_lanes(step + step + step, setup.edge_block_max[edge]);
}

// Reads lane_count primitives.
HWY_INLINE void setup_primitives(const Bin& bin, const WindowTriangle* const* primitives,
                                 DepthBias bias, PrimitiveSetup& setup) {
  const auto load_corner = [&](size_t corner) HWY_ATTR {
    return load_records([&](size_t lane) { return &primitives[lane]->vertices[corner].x; });
  };
  const SimdTriangle triangle{load_corner(0), load_corner(1), load_corner(2)};
  const SampleBounds bounds = compute_sample_bounds(triangle, bin.scissor, 0);
  SimdFloat2 first_block;
  SimdFloat2 origin;
  for (int axis = 0; axis < 2; ++axis) {
    const SimdFloat bin_origin = splat(static_cast<float>(bin.origin[axis]));
    const SimdFloat first = bounds.origin[axis] - bin_origin;
    first_block[axis] = hn::Floor(first * splat(1.F / block_size));
    const SimdFloat end_block = hn::Ceil((first + bounds.size[axis]) * splat(1.F / block_size));
    store_lanes(round_to_int(end_block - first_block[axis]), setup.block_counts[axis]);
    origin[axis] = bin_origin + first_block[axis] * splat(block_size) + splat(0.5F);
    store(origin[axis] - triangle[0][axis], setup.origin_from_vertex[axis].data());
  }
  store_lanes(round_to_int(first_block[1] * splat(blocks_per_row) + first_block[0]),
              setup.first_block);

  const SimdFloat twice_area = compute_snapped_twice_area(triangle);
  std::array<SimdFloat2, 3> gradients;
  for (size_t edge = 0; edge < 3; ++edge) {
    gradients[edge] = compute_edge_gradient(triangle, edge, twice_area);
    setup_edge(gradients[edge], triangle[edge], origin, edge, setup);
  }
  const SimdFloat depth = triangle[0][2];
  const SimdFloat inverse_area = splat(1) / hn::Abs(twice_area);
  const SimdFloat second_step = (triangle[1][2] - depth) * inverse_area;
  const SimdFloat third_step = (triangle[2][2] - depth) * inverse_area;
  const SimdFloat depth_dx = gradients[2][0] * second_step + gradients[0][0] * third_step;
  const SimdFloat depth_dy = gradients[2][1] * second_step + gradients[0][1] * third_step;
  const SimdFloat offset =
      hn::Max(hn::Abs(depth_dx), hn::Abs(depth_dy)) * splat(bias.slope_factor) +
      splat(bias.step_count * 0x1p-24F);
  store(depth + offset, setup.vertex_depth.data());
  store(depth_dx, setup.depth_dx.data());
  store(depth_dy, setup.depth_dy.data());
}

// The first `column_count` of the first `row_count` rows of a 4 x 4 bit mask.
HWY_INLINE uint32_t make_rectangle_mask(int column_count, int row_count) {
  return (((1U << std::min(column_count, 4)) - 1) * 0x1111U) &
         ((1U << 4 * std::min(row_count, 4)) - 1);
}

// Calls write(block_index, vector_index, is_covered, depth) for the blocks that a primitive may
// cover. Blocks are tested 4 x 4 at a time, as are the samples of each.
template <class Writer>
HWY_INLINE void rasterize_primitive(const PrimitiveSetup& setup, size_t lane, const Writer& write) {
  const auto broadcast = [&](const IntLanes& values)
                             HWY_ATTR { return hn::Set(int_tag, values[lane]); };
  const auto to_float = [](SimdInt value) HWY_ATTR { return hn::ConvertTo(float_tag, value); };
  const auto get_rows = [](size_t vector) HWY_ATTR {
    return get_lane_rows() + hn::Set(int_tag, static_cast<int>(vector) * rows_per_vector);
  };
  const SimdFloat depth_dx = splat(setup.depth_dx[lane]);
  const SimdFloat depth_dy = splat(setup.depth_dy[lane]);
  std::array<std::array<SimdInt, 3>, vectors_per_block> edge_offsets;
  std::array<SimdFloat, vectors_per_block> depth_offsets;
  for (size_t vector = 0; vector < vectors_per_block; ++vector) {
    for (size_t edge = 0; edge < 3; ++edge) {
      edge_offsets[vector][edge] = broadcast(setup.edge_dx[edge]) * get_lane_columns() +
                                   broadcast(setup.edge_dy[edge]) * get_rows(vector);
    }
    depth_offsets[vector] =
        depth_dx * to_float(get_lane_columns()) + depth_dy * to_float(get_rows(vector));
  }
  // edges[edge][index] and `depth` are the values at the block's first sample.
  const auto rasterize_block = [&](int block_index, const auto& edges, float depth,
                                   size_t index) HWY_ATTR __attribute__((always_inline)) {
    for (size_t vector = 0; vector < vectors_per_block; ++vector) {
      SimdInt signs = hn::Zero(int_tag);
      for (size_t edge = 0; edge < 3; ++edge) {
        signs = signs | (hn::Set(int_tag, edges[edge][index]) + edge_offsets[vector][edge]);
      }
      write(block_index, vector, hn::RebindMask(float_tag, signs > hn::Set(int_tag, -1)),
            splat(depth) + depth_offsets[vector]);
    }
  };
  const ivec2 counts(setup.block_counts[0][lane], setup.block_counts[1][lane]);
  if (counts.x * counts.y == 1) {
    const float depth =
        setup.vertex_depth[lane] + (setup.depth_dx[lane] * setup.origin_from_vertex[0][lane] +
                                    setup.depth_dy[lane] * setup.origin_from_vertex[1][lane]);
    return rasterize_block(setup.first_block[lane], setup.edge_origin, depth, lane);
  }
  for (int y = 0; y < counts.y; y += 4) {
    for (int x = 0; x < counts.x; x += 4) {
      // The values at each block's first sample.
      alignas(64) std::array<std::array<int32_t, 16>, 3> block_edges;
      alignas(64) std::array<float, 16> block_depths;
      uint32_t block_mask = 0;
      for (size_t vector = 0; vector < vectors_per_block; ++vector) {
        SimdInt signs = hn::Zero(int_tag);
        for (size_t edge = 0; edge < 3; ++edge) {
          const uint32_t origin = setup.edge_origin[edge][lane] +
                                  uint32_t{block_size} * (setup.edge_dx[edge][lane] * x +
                                                          setup.edge_dy[edge][lane] * y);
          const SimdInt value = hn::Set(int_tag, static_cast<int32_t>(origin)) +
                                hn::ShiftLeft<2>(edge_offsets[vector][edge]);
          hn::Store(value, int_tag, &block_edges[edge][vector * lane_count]);
          signs = signs | (value + broadcast(setup.edge_block_max[edge]));
        }
        block_mask |= get_mask_bits(int_tag, signs > hn::Set(int_tag, -1)) << vector * lane_count;
        const SimdFloat column =
            to_float(hn::ShiftLeft<2>(get_lane_columns() + hn::Set(int_tag, x)));
        const SimdFloat row = to_float(hn::ShiftLeft<2>(get_rows(vector) + hn::Set(int_tag, y)));
        store(splat(setup.vertex_depth[lane]) +
                  (depth_dx * (column + splat(setup.origin_from_vertex[0][lane])) +
                   depth_dy * (row + splat(setup.origin_from_vertex[1][lane]))),
              &block_depths[vector * lane_count]);
      }
      block_mask &= make_rectangle_mask(counts.x - x, counts.y - y);
      const int first_block = setup.first_block[lane] + y * blocks_per_row + x;
      for (; block_mask != 0; block_mask &= block_mask - 1) {
        const int bit = std::countr_zero(block_mask);
        rasterize_block(first_block + (bit >> 2) * blocks_per_row + (bit & 3), block_edges,
                        block_depths[bit], bit);
      }
    }
  }
}

// Calls write(id, block_index, vector_index, is_covered, depth) for the primitives [begin, end).
template <class Writer>
HWY_INLINE void rasterize_primitives(const Bin& bin, int32_t begin, int32_t end, DepthBias bias,
                                     const Writer& write) {
  for (int32_t first = begin; first < end; first += lane_count) {
    PrimitiveSetup setup;
    setup_primitives(bin, &bin.primitives[first], bias, setup);
    for (int32_t id = first; id < std::min<int32_t>(end, first + lane_count); ++id) {
      rasterize_primitive(setup, id - first,
                          [&](int block_index, size_t vector, SimdMask is_covered, SimdFloat depth)
                              HWY_ATTR { write(id, block_index, vector, is_covered, depth); });
    }
  }
}

template <bool HasAlphaTest, bool HasIds>
HWY_NOINLINE void rasterize_opaque(Bin& bin, int32_t begin, int32_t end, DepthBias bias) {
  const auto write = [&](int32_t id, int block_index, size_t vector, SimdMask is_covered,
                         SimdFloat depth) HWY_ATTR {
    FragmentBlock& block = bin.visibility[block_index];
    float* depths = &block.depths[vector * lane_count];
    const SimdFloat previous = load(depths);
    SimdMask is_visible = hn::And(is_covered, depth <= previous);
    if (HasAlphaTest && !hn::AllFalse(float_tag, is_visible)) {
      is_visible = hn::And(is_visible, test_alpha(bin, id, get_vector_offset(block_index, vector)));
    }
    store(hn::IfThenElse(is_visible, depth, previous), depths);
    if (!HasIds) return;
    int32_t* ids = &block.ids[vector * lane_count];
    hn::Store(hn::IfThenElse(hn::RebindMask(int_tag, is_visible), hn::Set(int_tag, id),
                             hn::Load(int_tag, ids)),
              int_tag, ids);
  };
  rasterize_primitives(bin, begin, end, bias, write);
}

HWY_INLINE void clear_block(float depth, FragmentBlock& block) {
  for (size_t first = 0; first < block_sample_count; first += lane_count) {
    store(splat(depth), &block.depths[first]);
    hn::Store(hn::Set(int_tag, no_primitive), int_tag, &block.ids[first]);
  }
}

// Inserts fragments into their samples' lists, which are ordered by descending key, then by ID.
// A lane without a fragment has the lowest key.
HWY_INLINE void insert_fragments(std::vector<FragmentBlock>& layers, size_t vector, SimdFloat key,
                                 SimdInt id) {
  const size_t first = vector * lane_count;
  const auto is_done = [&]() HWY_ATTR { return hn::AllTrue(int_tag, id < hn::Zero(int_tag)); };
  for (size_t index = 0; !is_done(); ++index) {
    if (index == max_layer_search_length) index = layers.size();
    if (index == layers.size()) {
      FragmentBlock& layer = layers.emplace_back();
      clear_block(-std::numeric_limits<float>::infinity(), layer);
      store(key, &layer.depths[first]);
      return hn::Store(id, int_tag, &layer.ids[first]);
    }
    FragmentBlock& layer = layers[index];
    const SimdFloat other_key = load(&layer.depths[first]);
    const SimdInt other_id = hn::Load(int_tag, &layer.ids[first]);
    const SimdMask is_earlier = hn::Or(
        key > other_key, hn::And(key == other_key, hn::RebindMask(float_tag, id < other_id)));
    const auto is_id_earlier = hn::RebindMask(int_tag, is_earlier);
    store(hn::IfThenElse(is_earlier, key, other_key), &layer.depths[first]);
    hn::Store(hn::IfThenElse(is_id_earlier, id, other_id), int_tag, &layer.ids[first]);
    key = hn::IfThenElse(is_earlier, other_key, key);
    id = hn::IfThenElse(is_id_earlier, other_id, id);
  }
}

HWY_INLINE unsigned get_cell_index(unsigned block_index) {
  return block_index / (4 * blocks_per_row) * cells_per_row + block_index % blocks_per_row / 4;
}

// The cells with a sample that is nearer than the clear depth, or else that has a primitive.
template <bool IsShadow>
uint32_t find_covered_cells(const Bin& bin) {
  uint32_t mask = 0;
  for (int cell = 0; cell < cells_per_row * cells_per_row; ++cell) {
    const FragmentBlock* blocks = &bin.visibility[4 * (cell / 4 * blocks_per_row + cell % 4)];
    SimdMask is_covered = hn::FirstN(float_tag, 0);
    for (int index = 0; index < 16; ++index) {
      const FragmentBlock& block = blocks[index / 4 * blocks_per_row + index % 4];
      for (size_t first = 0; first < block_sample_count; first += lane_count) {
        const auto has_id = hn::Load(int_tag, &block.ids[first]) > hn::Set(int_tag, no_primitive);
        is_covered = hn::Or(is_covered, IsShadow ? load(&block.depths[first]) < splat(1)
                                                 : hn::RebindMask(float_tag, has_id));
      }
    }
    if (!hn::AllFalse(float_tag, is_covered)) mask |= 1U << cell;
  }
  return mask;
}

HWY_NOINLINE void rasterize_layers(Bin& bin, int32_t begin, int32_t end, bool is_sorted) {
  const uint32_t dirty_cells = bin.dirty_cells;
  const auto write = [&](int32_t id, int block_index, size_t vector, SimdMask is_covered,
                         SimdFloat depth) HWY_ATTR {
    if ((dirty_cells >> get_cell_index(block_index) & 1) == 0) return;
    const SimdFloat opaque_depth = load(&bin.visibility[block_index].depths[vector * lane_count]);
    const SimdMask is_visible = hn::And(is_covered, depth <= opaque_depth);
    insert_fragments(bin.layers[block_index], vector,
                     hn::IfThenElse(is_visible, is_sorted ? depth : splat(0),
                                    splat(-std::numeric_limits<float>::infinity())),
                     hn::IfThenElse(hn::RebindMask(int_tag, is_visible), hn::Set(int_tag, id),
                                    hn::Set(int_tag, no_primitive)));
  };
  rasterize_primitives(bin, begin, end, is_sorted ? decal_bias : DepthBias(), write);
}

void clear_visibility(Bin& bin) {
  for (FragmentBlock& block : bin.visibility) clear_block(1, block);
}

// Setup reads whole vectors.
void pad_primitives(Bin& bin) {
  bin.primitives.resize(bin.primitives.size() + lane_count, bin.primitives[0]);
}

const DrawState& get_draw(const Bin& bin, int32_t id) {
  return bin.viewport->draws[bin.draw_runs[id].draw_index];
}

// The end of the primitives from `begin` on whose draw calls have an equal `projection`.
template <class Projection>
int32_t find_run_end(const Bin& bin, int32_t begin, int32_t end, const Projection& projection) {
  const auto value = std::invoke(projection, get_draw(bin, begin));
  for (int32_t id = begin + 1; id < end; ++id) {
    if (bin.draw_runs[id].first_id == id && std::invoke(projection, get_draw(bin, id)) != value) {
      return id;
    }
  }
  return end;
}

void run_opaque_pass(Bin& bin, int32_t begin, int32_t end) {
  const auto has_alpha_test = [](const DrawState& draw) { return draw.features.alpha_mode_mask; };
  const bool is_shadow = !get_draw(bin, begin).call->variant.has_target();
  const DepthBias bias = is_shadow ? shadow_bias : DepthBias();
  while (begin < end) {
    const int32_t run_end = find_run_end(bin, begin, end, has_alpha_test);
    if (has_alpha_test(get_draw(bin, begin))) {
      rasterize_opaque<true, true>(bin, begin, run_end, bias);
    } else if (is_shadow) {
      rasterize_opaque<false, false>(bin, begin, run_end, bias);
    } else {
      rasterize_opaque<false, true>(bin, begin, run_end, bias);
    }
    begin = run_end;
  }
  if (is_shadow) {
    bin.dirty_cells = find_covered_cells<true>(bin);
    return;
  }
  if (bin.dirty_cells != all_cells) bin.dirty_cells |= find_covered_cells<false>(bin);
  shade_visible_fragments(bin);
}

}  // namespace

void find_nearest_primitives_simd(Bin& bin, bool is_shadow) {
  const auto count = static_cast<int32_t>(bin.primitives.size());
  pad_primitives(bin);
  clear_visibility(bin);
  rasterize_opaque<false, true>(bin, 0, count, is_shadow ? shadow_bias : DepthBias());
}

void render_bin_simd(Bin& bin) {
  const auto count = static_cast<int32_t>(bin.primitives.size());
  pad_primitives(bin);
  clear_visibility(bin);
  for (int32_t begin = 0; begin < count;) {
    const PassKind pass = get_draw(bin, begin).pass;
    const int32_t end = find_run_end(bin, begin, count, &DrawState::pass);
    if (pass == PassKind::overlay) clear_visibility(bin);
    if (pass == PassKind::opaque || pass == PassKind::overlay) {
      run_opaque_pass(bin, begin, end);
    } else {
      rasterize_layers(bin, begin, end, pass == PassKind::depth_sorted);
      shade_fragment_layers(bin);
    }
    begin = end;
  }
}

}  // namespace animate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animate {

HWY_EXPORT(render_bin_simd);
HWY_EXPORT(find_nearest_primitives_simd);

void raster::find_nearest_primitives(Bin& bin, bool is_shadow) {
  HWY_DYNAMIC_DISPATCH(find_nearest_primitives_simd)(bin, is_shadow);
}

void raster::render_bin(Bin& bin) {
  HWY_DYNAMIC_DISPATCH(render_bin_simd)(bin);
}

}  // namespace animate
#endif
