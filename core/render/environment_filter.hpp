#pragma once

#include "core/image/hdr_image.hpp"

namespace animate {

// An environment convolved with the GGX lobe at eight roughnesses, (level / 7)^(4/3), assuming that
// the normal, the view and the reflection coincide.
struct PrefilteredEnvironment {
  explicit PrefilteredEnvironment(const HdrImage& equirectangular);

  static constexpr int level_count = 8;
  static constexpr int min_level_size = 32;

  // Octahedral maps, one below the other. The first `halving_count` are each twice the size of the
  // next. Border texels lie on the octahedron's edges, so that bilinear filtering has no seams.
  std::shared_ptr<const HdrImage> atlas;
  int halving_count = 0;
};

}  // namespace animate
