#include "core/scene/environment.hpp"

#include <array>
#include <vector>

#include "core/base/exact_math.hpp"

namespace animate {
namespace {

struct SoftBox {
  vec3 direction;
  vec2 half_extents;  // tangents of the half angles
  vec3 radiance;
};

// A key, a fill, a rim and an overhead light.
constexpr std::array soft_boxes{SoftBox{{-0.55F, 0.6F, 0.7F}, {0.36F, 0.3F}, {3.3F, 3.2F, 3.05F}},
                                SoftBox{{0.85F, 0.12F, 0.5F}, {0.22F, 0.5F}, {1.5F, 1.6F, 1.75F}},
                                SoftBox{{0.5F, 0.45F, -0.8F}, {0.16F, 0.45F}, {3, 3, 3.1F}},
                                SoftBox{{-0.15F, 1, -0.3F}, {0.55F, 0.25F}, {1.5F, 1.5F, 1.5F}}};

HdrImage make_studio_environment() {
  HdrImage image({256, 128});
  std::array<mat3, soft_boxes.size()> bases{};
  for (size_t i = 0; i < bases.size(); ++i) {
    bases[i] = make_basis_from_z(vec3(0), soft_boxes[i].direction);
  }
  std::vector<vec2> meridian(image.size.y);  // the sine and cosine of each row's polar angle
  for (int y = 0; y < image.size.y; ++y) {
    const double polar = pi * (y + 0.5) / image.size.y;
    meridian[y] = vec2(exact::sin(polar), exact::cos(polar));
  }
  for (int x = 0; x < image.size.x; ++x) {
    const double azimuth = 2 * pi * ((x + 0.5) / image.size.x - 0.5);
    const vec3 horizontal(exact::cos(azimuth), 0, exact::sin(azimuth));
    for (int y = 0; y < image.size.y; ++y) {
      const vec3 direction = horizontal * meridian[y].x + vec3(0, meridian[y].y, 0);
      // A dark horizon between the floor and the walls shows the shape of metals.
      vec3 radiance(0.14F + 0.2F * glm::smoothstep(-0.05F, 0.35F, direction.y) +
                    0.12F * glm::smoothstep(0.05F, 0.8F, -direction.y));
      for (size_t i = 0; i < bases.size(); ++i) {
        const vec3 local = direction * bases[i];
        // The edge's falloff ends 0.06 outside the box.
        if (any(greaterThanEqual(abs(vec2(local)),
                                 (soft_boxes[i].half_extents + 0.07F) * local.z))) {
          continue;
        }
        const vec2 edge = smoothstep(
            vec2(0), vec2(0.12F), soft_boxes[i].half_extents + 0.06F - abs(vec2(local)) / local.z);
        radiance += soft_boxes[i].radiance * edge.x * edge.y;
      }
      image.get_texel(x, y) = vec4(radiance, 1);
    }
  }
  return image;
}

}  // namespace

const std::shared_ptr<const HdrImage>& get_studio_environment() {
  static const auto image = std::make_shared<const HdrImage>(make_studio_environment());
  return image;
}

}  // namespace animate
