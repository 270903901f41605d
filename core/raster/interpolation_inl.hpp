// Perspective-correct interpolation of vertex attributes, with one fragment per lane.
#if defined(ANIMATE_INTERPOLATION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMATE_INTERPOLATION_INL
#undef ANIMATE_INTERPOLATION_INL
#else
#define ANIMATE_INTERPOLATION_INL
#endif

#include "core/raster/fragment_stage_inl.hpp"
#include "core/raster/texture_sampling_inl.hpp"
#include "core/render/triangle_setup_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animate::HWY_NAMESPACE::shading {

// Only the members that a draw call needs are written.
struct Varyings {
  Vec3 position;
  std::array<Vec3, 2> edges;  // from the triangle's first vertex to the other two
  Interpolant<Vec2> weights;  // of those edges
  Vec3 normal;
  Vec4 tangent;
  Vec4 color;
  Vec3 object_scale;
  Float winding;  // positive if it is counterclockwise on the screen
  std::array<Interpolant<Vec2>, max_material_texcoord_set_count> texcoords;
};

// The fragments of one vector of a bin. Every lane has an ID of the same draw call.
struct FragmentVector {
  std::array<int32_t, lane_count> ids;
  SimdMask is_active;
  ivec2 offset;     // of its first sample
  bool is_uniform;  // whether the IDs are equal
};

// Fills one part of Varyings, in the space of the packed vertices. With `IsUniform`, records are
// broadcast and not gathered. The arithmetic is the same, so a sample's value does not depend on
// its neighbors.
template <bool IsUniform>
class Interpolator {
 public:
  HWY_INLINE Interpolator(const raster::Bin& bin, const FragmentVector& fragments, size_t part)
      : part_(part), first_sample_(bin.origin + fragments.offset) {
    for (size_t lane = 0; lane < primitives_.size(); ++lane) {
      primitives_[lane] = bin.primitives[fragments.ids[lane]];
      is_any_derived_ |= primitives_[lane]->is_derived;
    }
  }

  HWY_INLINE void interpolate_varyings(const raster::DrawState& draw, Varyings& out) {
    const ShaderVariant& variant = draw.call->variant;
    const bool has_derivatives = variant.texcoord_count > 0;
    compute_weights(has_derivatives, out);
    if (is_any_derived_) convert_to_element_weights(has_derivatives);

    const raster::PackedVertex* packed = draw.vertices->packed.get();
    const auto get_position = [&](size_t vertex) { return &packed[vertex].position.x; };
    store_part<0>(interpolate(get_position), out.position);
    if (draw.features.has_vertex_normals) {
      store_part<1>(interpolate([&](size_t vertex) { return &packed[vertex].texcoords.y; }),
                    out.normal);
    }
    if (draw.needs_edges) {
      const auto [origin, first, second] = load_origin_and_edges(get_position);
      store_part<0>(first, out.edges[0]);
      store_part<0>(second, out.edges[1]);
      if (has_derivatives) store_part(weights_, out.weights);
    }
    const Mesh& mesh = *draw.call->batch->mesh;
    for (size_t index = 0; index < variant.texcoord_count; ++index) {
      const int set = draw.call->texcoord_sets[index];
      const SimdTriangle corners =
          set == 0
              ? load_origin_and_edges([&](size_t vertex) { return &packed[vertex].texcoords.x; })
              : load_extra_texcoords(mesh.get_texcoords(set));
      store_part(interpolate_pair(corners, true), out.texcoords[index]);
    }
    if (draw.features.has_vertex_color && !mesh.colors.empty()) {
      store_part(interpolate([&](size_t vertex) { return &mesh.colors[vertex].x; }), out.color);
    }
    if (draw.features.has_tangents) {
      const vec4* tangents = draw.vertices->tangents.data();
      store_part(interpolate([&](size_t vertex) { return &tangents[vertex].x; }), out.tangent);
    }
  }

 private:
  using SimdPair = std::array<SimdFloat, 2>;

  template <size_t First>
  HWY_INLINE void store_part(const SimdFloat4& value, Vec3& out) const {
    out.x.parts[part_] = value[First];
    out.y.parts[part_] = value[First + 1];
    out.z.parts[part_] = value[First + 2];
  }
  HWY_INLINE void store_part(const SimdFloat4& value, Vec4& out) const {
    out.x.parts[part_] = value[0];
    out.y.parts[part_] = value[1];
    out.z.parts[part_] = value[2];
    out.w.parts[part_] = value[3];
  }
  HWY_INLINE void store_part(const Interpolant<SimdPair>& value, Interpolant<Vec2>& out) const {
    const auto store_pair = [&](const SimdPair& pair, Vec2& target) HWY_ATTR {
      target.x.parts[part_] = pair[0];
      target.y.parts[part_] = pair[1];
    };
    store_pair(value.value, out.value);
    store_pair(value.dx, out.dx);
    store_pair(value.dy, out.dy);
  }

  // get_address(lane, corner) returns four floats.
  template <class AddressFunction>
  static HWY_INLINE SimdTriangle load_corners(const AddressFunction& get_address) {
    const auto load_corner = [&](size_t corner) HWY_ATTR -> SimdFloat4 {
      if constexpr (IsUniform) {
        const float* values = get_address(0, corner);
        return {splat(values[0]), splat(values[1]), splat(values[2]), splat(values[3])};
      } else {
        return load_records([&](size_t lane) { return get_address(lane, corner); });
      }
    };
    return {load_corner(0), load_corner(1), load_corner(2)};
  }

  static HWY_INLINE SimdTriangle subtract_origin(SimdTriangle corners) {
    for (size_t index = 0; index < 4; ++index) {
      corners[1][index] -= corners[0][index];
      corners[2][index] -= corners[0][index];
    }
    return corners;
  }

  // get_address(vertex) returns four floats, here and below.
  template <class AddressFunction>
  HWY_INLINE SimdTriangle load_origin_and_edges(const AddressFunction& get_address) const {
    return subtract_origin(load_corners([&](size_t lane, size_t corner) {
      return get_address(primitives_[lane]->vertex_indices[corner]);
    }));
  }

  HWY_NOINLINE SimdTriangle load_extra_texcoords(std::span<const vec2> texcoords) const {
    std::array<std::array<vec4, 3>, lane_count> padded{};
    for (size_t lane = 0; lane < primitives_.size() && !texcoords.empty(); ++lane) {
      for (size_t corner = 0; corner < 3; ++corner) {
        padded[lane][corner] = vec4(texcoords[primitives_[lane]->vertex_indices[corner]], 0, 0);
      }
    }
    return subtract_origin(
        load_corners([&](size_t lane, size_t corner) { return &padded[lane][corner].x; }));
  }

  static HWY_INLINE SimdFloat weigh_edges(SimdFloat first, SimdFloat second,
                                          const SimdPair& weights) {
    return first * weights[0] + second * weights[1];
  }

  template <class AddressFunction>
  HWY_INLINE SimdFloat4 interpolate(const AddressFunction& get_address) const {
    if constexpr (IsUniform) {
      const auto load_corner = [&](size_t corner) HWY_ATTR {
        return hn::LoadDup128(float_tag, get_address(primitives_[0]->vertex_indices[corner]));
      };
      const SimdFloat origin = load_corner(0);
      const SimdFloat first = load_corner(1) - origin;
      const SimdFloat second = load_corner(2) - origin;
      return map_four([&]<int Index>() HWY_ATTR {
        return hn::Broadcast<Index>(origin) + weigh_edges(hn::Broadcast<Index>(first),
                                                          hn::Broadcast<Index>(second),
                                                          weights_.value);
      });
    } else {
      // Records are combined as they lie in memory, so that only the result is transposed.
      const auto interpolate_row = [&]<int Row>() HWY_ATTR {
        const auto load_corner = [&](size_t corner) HWY_ATTR {
          return load_row(
              float_tag,
              [&](size_t lane) { return get_address(primitives_[lane]->vertex_indices[corner]); },
              Row);
        };
        const SimdFloat origin = load_corner(0);
        return origin + weigh_edges(load_corner(1) - origin, load_corner(2) - origin,
                                    {hn::Broadcast<Row>(weights_.value[0]),
                                     hn::Broadcast<Row>(weights_.value[1])});
      };
      return transpose(map_four(interpolate_row));
    }
  }

  // The first two components of an origin and its edges.
  HWY_INLINE Interpolant<SimdPair> interpolate_pair(const SimdTriangle& corners,
                                                    bool has_derivatives) const {
    const auto& [origin, first, second] = corners;
    Interpolant<SimdPair> result = weights_;
    for (size_t i = 0; i < 2; ++i) {
      result.value[i] = origin[i] + weigh_edges(first[i], second[i], weights_.value);
      if (!has_derivatives) continue;
      result.dx[i] = weigh_edges(first[i], second[i], weights_.dx);
      result.dy[i] = weigh_edges(first[i], second[i], weights_.dy);
    }
    return result;
  }

  // Each vertex's weight is proportional to the opposite edge's function, divided by its w.
  HWY_INLINE void compute_weights(bool has_derivatives, Varyings& out) {
    const auto get_centers = [](SimdInt lanes, int first) HWY_ATTR {
      return hn::ConvertTo(float_tag, lanes + hn::Set(int_tag, first)) + splat(0.5F);
    };
    const auto [a, b, c] = load_corners(
        [&](size_t lane, size_t corner) { return &primitives_[lane]->vertices[corner].x; });
    const auto get_offsets = [&](int axis, SimdFloat centers) HWY_ATTR {
      return SimdVec3{a[axis] - centers, b[axis] - centers, c[axis] - centers};
    };
    const auto divide_by_w = [&](const SimdVec3& v)
                                 HWY_ATTR { return SimdVec3{v.x * a[3], v.y * b[3], v.z * c[3]}; };
    const SimdVec3 x = get_offsets(0, get_centers(get_lane_columns(), first_sample_.x));
    const SimdVec3 y = get_offsets(1, get_centers(get_lane_rows(), first_sample_.y));
    const SimdVec3 terms = divide_by_w(cross(x, y));
    const SimdFloat scale = splat(1) / (terms.x + terms.y + terms.z);
    out.winding.parts[part_] = scale;
    // The clamp bounds the rounding error of a sliver, and idle lanes' values.
    weights_.value = {clamp(terms.y * scale, 0.0F, 1.0F)[0], clamp(terms.z * scale, 0.0F, 1.0F)[0]};
    if (!has_derivatives) return;
    const auto differentiate = [&](const SimdVec3& d) HWY_ATTR {
      const SimdFloat sum = d.x + d.y + d.z;
      return SimdPair{(d.y - weights_.value[0] * sum) * scale,
                      (d.z - weights_.value[1] * sum) * scale};
    };
    weights_.dx = differentiate(divide_by_w({y.y - y.z, y.z - y.x, y.x - y.y}));
    weights_.dy = differentiate(divide_by_w({x.z - x.y, x.x - x.z, x.y - x.x}));
  }

  HWY_INLINE void convert_to_element_weights(bool has_derivatives) {
    static constexpr std::array<std::array<float, 4>, 3> identity{{{0, 0}, {1, 0}, {0, 1}}};
    const SimdTriangle corners = load_corners([&](size_t lane, size_t corner) {
      const raster::WindowTriangle* primitive = primitives_[lane];
      return primitive->is_derived ? &primitive[1].vertices[corner].x : identity[corner].data();
    });
    weights_ = interpolate_pair(subtract_origin(corners), has_derivatives);
  }

  size_t part_;
  ivec2 first_sample_;
  std::array<const raster::WindowTriangle*, IsUniform ? 1 : lane_count> primitives_;
  bool is_any_derived_ = false;
  Interpolant<SimdPair> weights_{};  // of the second and the third vertex
};

}  // namespace animate::HWY_NAMESPACE::shading
HWY_AFTER_NAMESPACE();

#endif
