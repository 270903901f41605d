#include "core/render/environment_filter_kernel.hpp"

#include <algorithm>
#include <array>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/render/environment_filter_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/render/shading/shading_types_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animate::HWY_NAMESPACE {

// Packet traversal. Each lane adds the cells that it would alone, in the same order, so the result
// is independent of the lane count.
HWY_INLINE SimdVec3 convolve_packet(std::span<const RadianceCell> cells, float alpha,
                                    const SimdVec3& axis) {
  const SimdFloat one = splat(1);
  const auto compute_cosine = [&](const vec3& direction)
                                  HWY_ATTR { return hn::Min(dot(axis, splat(direction)), one); };
  // D(h) * cos(theta), up to a constant, for a direction at that cosine from the axis.
  const auto evaluate_lobe = [&](SimdFloat cosine) HWY_ATTR {
    const SimdFloat denominator = (one - cosine) + (one + cosine) * splat(alpha * alpha);
    return hn::Max(cosine, splat(0)) / (denominator * denominator);
  };
  const SimdFloat lobe_solid_angle = splat(std::min(4 * alpha * alpha, 0.25F));
  constexpr float max_relative_solid_angle = 0.16F;
  SimdVec3 flux = splat(vec3(0));
  SimdFloat weight = splat(0);
  // A stack of the cells that some lane has opened. Pushing without a branch avoids mispredictions.
  struct OpenedCell {
    SimdMask lanes;
    const RadianceCell* cell;
  };
  constexpr size_t max_tree_depth = 16;
  std::array<OpenedCell, 4 * max_tree_depth> stack;  // NOLINT(*-member-init)
  stack[0] = {one == one, cells.data()};
  for (size_t stack_size = 1; stack_size > 0;) {
    const auto [is_active, parent] = stack[--stack_size];
    const size_t subtree_size = parent->subtree_size / 4;
    const SimdFloat opening_scale = splat(subtree_size > 1 ? 1 / max_relative_solid_angle : 0);
    for (size_t child = 0; child < 4; ++child) {
      const RadianceCell& cell = parent[1 + child * subtree_size];
      const SimdFloat solid_angle = splat(cell.solid_angle);
      const SimdFloat cosine = compute_cosine(cell.centroid);
      const SimdMask is_opened = hn::And(
          is_active, solid_angle * opening_scale > splat(2) * (one - cosine) + lobe_solid_angle);
      stack[stack_size] = {is_opened, &cell};
      stack_size += hn::AllFalse(float_tag, is_opened) ? 0 : 1;
      const SimdMask is_added = hn::AndNot(is_opened, is_active);
      const SimdVec3 cell_flux =
          splat(cell.flux) * evaluate_lobe(compute_cosine(cell.flux_centroid));
      flux = flux + SimdVec3{hn::IfThenElseZero(is_added, cell_flux.x),
                             hn::IfThenElseZero(is_added, cell_flux.y),
                             hn::IfThenElseZero(is_added, cell_flux.z)};
      weight += hn::IfThenElseZero(is_added, solid_angle * evaluate_lobe(cosine));
    }
  }
  return flux / weight;
}

void convolve_radiance(std::span<const RadianceCell> cells, float alpha, std::span<vec3> axes) {
  for (size_t first = 0; first < axes.size(); first += lane_count) {
    store(convolve_packet(cells, alpha, load(axes.subspan(first))), axes.subspan(first));
  }
}

void convert_to_equirectangular(std::span<vec3> directions) {
  constexpr float inverse_pi = std::numbers::inv_pi_v<float>;
  for (size_t first = 0; first < directions.size(); first += lane_count) {
    const auto [x, y, z] = load(directions.subspan(first));
    const shading::Float u = shading::atan(z, x) * (inverse_pi / 2) + 0.5F;
    const shading::Float v = shading::atan(hn::Sqrt(x * x + z * z), y) * inverse_pi;
    store(SimdVec3{u[0], v[0], z}, directions.subspan(first));
  }
}

}  // namespace animate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animate {

HWY_EXPORT(convolve_radiance);
HWY_EXPORT(convert_to_equirectangular);

void convolve_radiance(std::span<const RadianceCell> cells, float alpha, std::span<vec3> axes) {
  HWY_DYNAMIC_DISPATCH(convolve_radiance)(cells, alpha, axes);
}

void convert_to_equirectangular(std::span<vec3> directions) {
  HWY_DYNAMIC_DISPATCH(convert_to_equirectangular)(directions);
}

}  // namespace animate
#endif
