#include <bit>

#include "core/raster/clipping.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/raster/binning_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/raster/fixed_point_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animate::HWY_NAMESPACE {
namespace {

using namespace raster;

// Minus the bits of the planes that a vertex is outside of.
HWY_INLINE SimdFloat compute_negated_outcode(const SimdFloat4& clip, vec3 limits) {
  SimdFloat outcode = splat(0);
  for (int axis = 0; axis < 3; ++axis) {
    const SimdFloat limit = clip[3] * splat(limits[axis]);
    const auto bit = static_cast<float>(1 << 2 * axis);
    outcode = outcode - hn::IfThenElseZero(clip[axis] > limit, splat(bit)) -
              hn::IfThenElseZero(clip[axis] < hn::Neg(limit), splat(2 * bit));
  }
  return outcode;
}

// Writes whole SIMD vectors. A vertex that needs clipping gets only its negated outcode, in w.
void project_positions(std::span<const vec3> positions, const mat4 object_to_clip, vec2 size,
                       vec4* window_vertices) {
  const vec3 limits(guard_band_size / size, 1);
  const auto snap = [](SimdFloat x) HWY_ATTR {
    return hn::Floor(x * splat(subpixel_count) + splat(0.5F)) * splat(1 / subpixel_count);
  };
  for (size_t first = 0; first < positions.size(); first += lane_count) {
    const SimdFloat4 clip = transform_to_clip(object_to_clip, load(positions.subspan(first)));
    SimdMask is_inside = hn::And(clip[3] > splat(1e-30F), clip[3] < splat(1e30F));
    for (int axis = 0; axis < 3; ++axis) {
      is_inside = hn::And(is_inside, hn::Abs(clip[axis]) <= clip[3] * splat(limits[axis]));
    }
    SimdFloat4 window = transform_to_window(clip, size);
    window = {snap(window[0]), snap(window[1]), window[2] * splat(0.5F) + splat(0.5F), window[3]};
    if (!hn::AllTrue(float_tag, is_inside)) {
      for (int axis = 0; axis < 3; ++axis) {
        window[axis] = hn::IfThenElseZero(is_inside, window[axis]);
      }
      window[3] = hn::IfThenElse(is_inside, window[3], compute_negated_outcode(clip, limits));
    }
    hn::StoreInterleaved4(window[0], window[1], window[2], window[3], float_tag,
                          &window_vertices[first].x);
  }
}

// The triangles of one SIMD vector. Masks have one bit per lane.
struct ClassifiedTriangles {
  uint32_t visible_mask;
  uint32_t clipped_mask;  // those that cross a clip plane
  // The bins of the bounding box, inclusive, by axis.
  std::array<std::array<int32_t, lane_count>, 2> first_bin, last_bin;
};

class ElementBinner {
 public:
  ElementBinner(const ViewportState& viewport, PrimitiveBatch& batch)
      : viewport_(viewport),
        batch_(batch),
        bin_size_(static_cast<float>(viewport.get_bin_size())),
        bin_column_count_(viewport.get_bin_counts().x) {}

  void add_elements(size_t draw_index, size_t instance_index, size_t first_element, size_t count) {
    const DrawState& draw = viewport_.draws[draw_index];
    const DrawCall& call = *draw.call;
    const size_t element_size = draw.get_element_size();
    const size_t first_index = call.submesh.first_index + first_element * element_size;
    const std::span indices(&call.indexed_mesh->indices[first_index], count * element_size);
    project_instance(draw, instance_index,
                     count < draw.get_element_count() ? indices : std::span<const int>());
    instance_index_ = static_cast<uint32_t>(instance_index);
    draw_index_ = static_cast<uint32_t>(draw_index);
    culled_winding_ = element_size == 3 ? static_cast<float>(call.get_culled_winding()) : 0;
    if (element_size == 3) {
      return add_triangles({reinterpret_cast<const ivec3*>(indices.data()), count});
    }
    for (size_t offset = 0; offset < indices.size(); offset += element_size) {
      add_derived_triangles(indices.subspan(offset, element_size));
    }
  }

 private:
  // With `used_indices`, only the range of vertices that they span.
  void project_instance(const DrawState& draw, size_t instance_index,
                        std::span<const int> used_indices) {
    const Instance& instance = draw.call->batch->instances[instance_index];
    if (projected_instance_ == &instance) return;
    projected_instance_ = used_indices.empty() ? &instance : nullptr;
    const std::span positions = draw.vertices->positions;
    std::vector<vec4>& window_vertices = batch_.window_vertices;
    if (window_vertices.size() < positions.size() + lane_count) {
      window_vertices.resize(positions.size() + lane_count);
    }
    mesh_ = {positions, viewport_.world_to_clip * instance.get_object_to_world(),
             window_vertices.data()};
    int first = used_indices.empty() ? 0 : used_indices[0];
    int last = used_indices.empty() ? static_cast<int>(positions.size()) - 1 : first;
    for (const int index : used_indices) {
      first = std::min(first, index);
      last = std::max(last, index);
    }
    project_positions(positions.subspan(first, last + 1 - first), mesh_.object_to_clip,
                      viewport_.size, &window_vertices[first]);
  }

  HWY_INLINE void classify_triangles(const vec4* vertices, std::span<const ivec3> triangles,
                                     ClassifiedTriangles& result) const {
    const SimdTriangle triangle = load_triangles(vertices, triangles);
    const auto& [a, b, c] = triangle;
    const uint32_t lane_mask = (1U << std::min(lane_count, triangles.size())) - 1;
    const SampleBounds bounds = compute_sample_bounds(triangle, viewport_.scissor, 0);
    result.clipped_mask = lane_mask & get_mask_bits(float_tag, min3(a[3], b[3], c[3]) <= splat(0));
    result.visible_mask =
        lane_mask & ~result.clipped_mask & get_mask_bits(float_tag, bounds.is_nonempty());
    if (result.clipped_mask != 0) {
      const auto get_outcode = [](SimdFloat w)
                                   HWY_ATTR { return round_to_int(hn::Max(hn::Neg(w), splat(0))); };
      const SimdInt shared_planes = get_outcode(a[3]) & get_outcode(b[3]) & get_outcode(c[3]);
      result.clipped_mask &= get_mask_bits(int_tag, shared_planes == hn::Zero(int_tag));
    }
    if (result.visible_mask == 0) return;
    const SimdFloat twice_area = compute_snapped_twice_area(triangle);
    result.visible_mask &= ~get_mask_bits(
        float_tag, hn::Or(twice_area == splat(0), twice_area * splat(culled_winding_) > splat(0)));
    for (int axis = 0; axis < 2; ++axis) {
      const SimdFloat first = bounds.origin[axis] + splat(0.5F);
      const SimdFloat last = first + bounds.size[axis] - splat(1);
      const SimdFloat scale = splat(1 / bin_size_);
      hn::StoreU(round_to_int(hn::Floor(first * scale)), int_tag, result.first_bin[axis].data());
      hn::StoreU(round_to_int(hn::Floor(last * scale)), int_tag, result.last_bin[axis].data());
    }
  }

  void add_triangles(std::span<const ivec3> triangles) {
    const vec4* vertices = mesh_.window_vertices;
    for (size_t first = 0; first < triangles.size(); first += lane_count) {
      ClassifiedTriangles classified;
      classify_triangles(vertices, triangles.subspan(first), classified);
      for (uint32_t mask = classified.visible_mask | classified.clipped_mask; mask != 0;
           mask &= mask - 1) {
        const int lane = std::countr_zero(mask);
        const ivec3& triangle = triangles[first + lane];
        if ((classified.clipped_mask >> lane & 1) == 0) {
          add_to_bins(append_primitive(vertices, triangle, triangle, false), classified, lane);
        } else {
          add_derived_triangles({&triangle.x, 3});
        }
      }
    }
  }

  HWY_NOINLINE void add_derived_triangles(std::span<const int> indices) {
    const WindowPolygon polygon = clip_element(mesh_, indices, viewport_);
    const ivec3 element(indices[0], indices[indices.size() / 2], indices.back());
    const bool has_weights = indices.size() > 1;
    std::array<vec4, WindowPolygon::capacity()> vertices;
    std::array<vec4, WindowPolygon::capacity()> weights;
    std::inplace_vector<ivec3, WindowPolygon::capacity()> fan;
    for (size_t index = 0; index < polygon.size(); ++index) {
      vertices[index] = polygon[index].window;
      weights[index] = vec4(polygon[index].weights, 0, 0);
      if (index >= 2) fan.emplace_back(0, index - 1, index);
    }
    for (size_t first = 0; first < fan.size(); first += lane_count) {
      ClassifiedTriangles classified;
      classify_triangles(vertices.data(), std::span(fan).subspan(first), classified);
      for (uint32_t mask = classified.visible_mask; mask != 0; mask &= mask - 1) {
        const int lane = std::countr_zero(mask);
        const ivec3& triangle = fan[first + lane];
        add_to_bins(append_primitive(vertices.data(), triangle, element, has_weights), classified,
                    lane);
        if (has_weights) append_primitive(weights.data(), triangle, element, false);
      }
    }
  }

  HWY_INLINE uint32_t append_primitive(const vec4* vertices, const ivec3& triangle,
                                       const ivec3& element, bool is_derived) {
    batch_.primitives.emplace_back(
        std::array{vertices[triangle.x], vertices[triangle.y], vertices[triangle.z]},
        std::bit_cast<std::array<uint32_t, 3>>(element), instance_index_, is_derived);
    return static_cast<uint32_t>(batch_.primitives.size() - 1);
  }

  HWY_INLINE void add_to_bins(uint32_t index, const ClassifiedTriangles& classified, int lane) {
    const ivec2 first(classified.first_bin[0][lane], classified.first_bin[1][lane]);
    const ivec2 last(classified.last_bin[0][lane], classified.last_bin[1][lane]);
    if (((first.x ^ last.x) | (first.y ^ last.y)) == 0) {
      batch_.bins[first.y * bin_column_count_ + first.x].emplace_back(index, draw_index_);
      return;
    }
    const bool is_large = last.x - first.x > 1 && last.y > first.y;
    for (int row = first.y; row <= last.y; ++row) {
      const ivec2 columns =
          is_large ? clamp(compute_column_range(batch_.primitives[index], row), first.x, last.x)
                   : ivec2(first.x, last.x);
      for (int column = columns[0]; column <= columns[1]; ++column) {
        batch_.bins[row * bin_column_count_ + column].emplace_back(index, draw_index_);
      }
    }
  }

  // The first and last bin of a row that a triangle may touch. A long diagonal one touches few of
  // its bounding box's bins.
  ivec2 compute_column_range(const WindowTriangle& primitive, int row) const {
    const vec2 row_span = vec2(row, row + 1) * bin_size_;
    vec2 range(guard_band_size, 0);
    for (size_t edge = 0; edge < 3; ++edge) {
      const vec2 from = primitive.vertices[edge];
      const vec2 to = primitive.vertices[(edge + 1) % 3];
      const vec2 y = clamp(vec2(from.y, to.y), row_span[0], row_span[1]);
      if (y[0] == y[1]) continue;
      const vec2 x = from.x + (y - from.y) / (to.y - from.y) * (to.x - from.x);
      range = {std::min({range[0], x[0] - 1, x[1] - 1}), std::max({range[1], x[0] + 1, x[1] + 1})};
    }
    return range / bin_size_;
  }

  const ViewportState& viewport_;
  PrimitiveBatch& batch_;
  const float bin_size_;
  const int bin_column_count_;
  const Instance* projected_instance_ = nullptr;
  ProjectedMesh mesh_;
  uint32_t draw_index_ = 0;
  uint32_t instance_index_ = 0;
  float culled_winding_ = 0;
};

}  // namespace

void bin_elements_simd(const ViewportState& viewport, size_t begin, size_t end,
                       PrimitiveBatch& batch) {
  ElementBinner binner(viewport, batch);
  size_t draw_begin = 0;
  for (size_t draw_index = 0; draw_index < viewport.draws.size() && begin < end; ++draw_index) {
    const DrawState& draw = viewport.draws[draw_index];
    const size_t element_count = draw.get_element_count();
    const size_t draw_end = draw_begin + element_count * draw.call->batch->instances.size();
    while (begin < std::min(end, draw_end)) {
      const size_t first_element = (begin - draw_begin) % element_count;
      const size_t count = std::min(element_count - first_element, end - begin);
      binner.add_elements(draw_index, (begin - draw_begin) / element_count, first_element, count);
      begin += count;
    }
    draw_begin = draw_end;
  }
}

}  // namespace animate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animate {

HWY_EXPORT(bin_elements_simd);

void raster::bin_elements(const ViewportState& viewport, size_t begin, size_t end,
                          PrimitiveBatch& batch) {
  HWY_DYNAMIC_DISPATCH(bin_elements_simd)(viewport, begin, end, batch);
}

}  // namespace animate
#endif
