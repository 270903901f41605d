#include "core/image/image.hpp"

#include <algorithm>

#include "core/base/limits.hpp"

namespace animate {

void check_image_size(double width, double height) {
  limits::max_image_dimension.check_value(std::max(width, height));
  limits::max_pixel_count.check_value(width * height);
}

Image flip_vertical(Image image) {
  for (int y = 0; y < image.size.y / 2; ++y) {
    std::swap_ranges(image.get_row(y), image.get_row(y + 1), image.get_row(image.size.y - 1 - y));
  }
  return image;
}

Image flip_horizontal(Image image) {
  for (int y = 0; y < image.size.y; ++y) std::reverse(image.get_row(y), image.get_row(y + 1));
  return image;
}

void unpremultiply_alpha(Image& image) {
  for (Rgba8& pixel : image.pixels) {
    const int alpha = pixel.a;
    if (alpha == 0 || alpha == 255) continue;
    pixel = Rgba8(min((ivec3(pixel) * 255 + alpha / 2) / alpha, 255), alpha);
  }
}

}  // namespace animate
