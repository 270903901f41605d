#include <cmath>

#include "core/render/brdf_lut.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/render/brdf_lut_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/render/shading/shading_types_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animate::HWY_NAMESPACE {
namespace shading {

// Midpoint quadrature on a polar grid. The view is in the xz plane, so half the azimuths suffice.
struct AlbedoIntegrator {
  static constexpr int ring_count = 32;
  static constexpr int azimuth_count = 8;

#include "core/render/shading/common.glsl"
  // The order matters.
#include "core/render/shading/brdf.glsl"

  static Float get_azimuth_cosine(int index) {
    return cos((static_cast<float>(index) + 0.5F) * (std::numbers::pi_v<float> / azimuth_count));
  }

  // Half vectors are distributed as the GGX lobe, more densely towards its tail.
  Vec2 integrate_ggx(Float n_dot_v, float alpha) {
    const Float view_x = sqrt(1.0F - n_dot_v * n_dot_v);
    Vec2 sum;
    for (int ring = 0; ring < ring_count; ++ring) {
      const float t = (static_cast<float>(ring) + 0.5F) / ring_count;
      const float tail = t * t;
      const Float n_dot_h = sqrt(tail / (tail + alpha * alpha * (1 - tail)));
      const Float sine = sqrt(saturate(1.0F - n_dot_h * n_dot_h));
      for (int azimuth = 0; azimuth < azimuth_count; ++azimuth) {
        const Float v_dot_h =
            saturate(view_x * sine * get_azimuth_cosine(azimuth) + n_dot_v * n_dot_h);
        const Float n_dot_l = saturate(2.0F * v_dot_h * n_dot_h - n_dot_v);
        const Float weight = evaluate_smith_visibility(n_dot_v, n_dot_l, alpha) * n_dot_l *
                             v_dot_h / n_dot_h * (8 * t / (ring_count * azimuth_count));
        const Float fresnel = compute_schlick_weight(v_dot_h);
        sum = {sum.x + weight * (1.0F - fresnel), sum.y + weight * fresnel};
      }
    }
    return sum;
  }

  Float integrate_sheen(Float n_dot_v, float alpha) {
    const Float view_x = sqrt(1.0F - n_dot_v * n_dot_v);
    Float sum;
    for (int ring = 0; ring < ring_count; ++ring) {
      const Float n_dot_l = (static_cast<float>(ring) + 0.5F) / ring_count;
      for (int azimuth = 0; azimuth < azimuth_count; ++azimuth) {
        const Float v_dot_l =
            view_x * sqrt(1.0F - n_dot_l * n_dot_l) * get_azimuth_cosine(azimuth) +
            n_dot_v * n_dot_l;
        const Float n_dot_h = (n_dot_v + n_dot_l) * inversesqrt(2.0F + 2.0F * v_dot_l);
        sum = sum + evaluate_sheen(n_dot_v, n_dot_l, n_dot_h, alpha) * n_dot_l;
      }
    }
    return saturate(sum * (2.F / (ring_count * azimuth_count)));
  }
};

}  // namespace shading

void compute_brdf_lut(bool with_sheen, vec4* texels) {
  using namespace shading;
  AlbedoIntegrator integrator;
  constexpr float spacing = 1.F / (brdf_lut_size - 1);
  for (int row = 0; row < brdf_lut_size; ++row) {
    const float roughness = static_cast<float>(row) * spacing;
    const float alpha = std::max(roughness * roughness, 1e-4F);
    for (size_t column = 0; column < brdf_lut_size; column += part_count * lane_count) {
      const Float root = Float(ANIMATE_MAP_PARTS(
                             hn::Iota(float_tag, static_cast<float>(column + part * lane_count)))) *
                         spacing;
      const Float n_dot_v = shading::clamp(root * root, 1e-3F, 1.F);
      const auto [scale, bias] = integrator.integrate_ggx(n_dot_v, alpha);
      const Float sheen = with_sheen ? integrator.integrate_sheen(n_dot_v, alpha) : Float();
      for (size_t part = 0; part < part_count; ++part, texels += lane_count) {
        hn::StoreInterleaved4(scale[part], bias[part], sheen[part], splat(1), float_tag,
                              &texels->x);
      }
    }
  }
}

}  // namespace animate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animate {

HWY_EXPORT(compute_brdf_lut);

const std::shared_ptr<const HdrImage>& get_brdf_lut(bool with_sheen) {
  const auto make_lut = [&] -> std::shared_ptr<const HdrImage> {
    auto lut = std::make_shared<HdrImage>(ivec2(brdf_lut_size));
    HWY_DYNAMIC_DISPATCH(compute_brdf_lut)(with_sheen, lut->texels.data());
    return lut;
  };
  if (with_sheen) {
    static const auto sheen_lut = make_lut();
    return sheen_lut;
  }
  static const auto lut = make_lut();
  return lut;
}

}  // namespace animate
#endif
