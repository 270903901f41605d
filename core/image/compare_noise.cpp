#include "core/image/compare_noise.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "core/image/compare.hpp"
#include "core/image/pixel_kernel.hpp"

namespace animate {
namespace {

using Color = glm::ivec4;  // premultiplied, in 8-bit levels

// A sample that crosses an edge changes the pixel by a fraction of the edge's contrast.
constexpr int contrast_tolerance_divisor = 2;
// In 8-bit levels.
constexpr int max_dark_pinhole_difference = 64;
constexpr int max_pinhole_difference = 20;
constexpr int max_pinhole_hue_error = 8;
constexpr size_t pixels_per_pinhole = size_t{1} << 17;

Color get_color(const Image& image, ivec2 position) {
  const Rgba8 pixel = image.get_row(position.y)[position.x];
  return {(glm::ivec3(pixel) * int{pixel.a} + 127) / 255, pixel.a};
}

// A per-channel bounding box, which contains every blend of the colors that were added.
struct ColorRange {
  Color min{255};
  Color max{0};

  void expand(Color color) {
    min = glm::min(min, color);
    max = glm::max(max, color);
  }
  Color get_contrast() const { return glm::max(max - min, 0); }
};

// Visits the 3x3 pixels around and at `center` that are inside an image of `size`.
template <class Visitor>
void for_each_in_neighborhood(ivec2 center, ivec2 size, const Visitor& visit) {
  const Rect window = Rect{center - 1, center + 2}.intersect({ivec2(0), size});
  for (int y = window.min.y; y < window.max.y; ++y) {
    for (int x = window.min.x; x < window.max.x; ++x) visit(ivec2(x, y));
  }
}

// Tests whether a channel is a local extremum, horizontally or vertically.
bool is_on_ridge(const Image& image, ivec2 position, int min_contrast) {
  const Color color = get_color(image, position);
  return std::ranges::any_of(std::array{ivec2(1, 0), ivec2(0, 1)}, [&](ivec2 step) {
    const Color before = color - get_color(image, glm::max(position - step, 0));
    const Color after = color - get_color(image, glm::min(position + step, image.size - 1));
    return any(greaterThan(glm::max(glm::min(before, after), glm::min(-before, -after)),
                           Color(min_contrast)));
  });
}

}  // namespace

void DifferenceClassifier::for_each_differing_pixel(std::function_ref<void(ivec2)> visit) const {
  const auto width = static_cast<size_t>(expected.size.x);
  for (int y = 0; y < expected.size.y; ++y) {
    const DifferenceStats row_stats =
        reduce_differences(differences.subspan(y * width, width), max_channel_difference);
    if (row_stats.differing_pixel_count == 0) continue;
    for (int x = 0; x < expected.size.x; ++x) {
      if (is_differing({x, y})) visit({x, y});
    }
  }
}

// An edge that moves by one pixel changes a strip at most 2 pixels wide, never a 3x3 block.
bool DifferenceClassifier::is_in_differing_block(ivec2 position) const {
  const Rect origins = Rect{position - 2, position + 1}.intersect({ivec2(0), expected.size - 2});
  for (int y = origins.min.y; y < origins.max.y; ++y) {
    for (int x = origins.min.x; x < origins.max.x; ++x) {
      int cell = 0;
      while (cell < 9 && is_differing({x + cell % 3, y + cell / 3})) ++cell;
      if (cell == 9) return true;
    }
  }
  return false;
}

// Tests whether the pixel of `image` is a blend of its neighborhood in `other`. It may exceed that
// range by what its neighbors lost, as when an anti-aliased point contracts into one pixel.
bool DifferenceClassifier::is_explained_by_neighbors(const Image& image, const Image& other,
                                                     ivec2 position) const {
  ColorRange range;
  ColorRange unchanged_range;
  Color loss(0);
  Color gain(0);
  for_each_in_neighborhood(position, image.size, [&](ivec2 neighbor) {
    const Color color = get_color(other, neighbor);
    range.expand(color);
    if (!is_differing(neighbor)) return unchanged_range.expand(color);
    const Color change = get_color(image, neighbor) - color;
    gain += glm::max(change, 0);
    loss -= glm::min(change, 0);
  });
  const Color tolerance =
      unchanged_range.get_contrast() / contrast_tolerance_divisor + max_channel_difference;
  const Color color = get_color(image, position);
  return glm::clamp(color, range.min - tolerance - gain, range.max + tolerance + loss) == color;
}

// A sliver triangle or a crack can own a single pixel on one driver only. That pixel has the hue of
// its surroundings, and is unlit in a shaded surface, or slightly brighter in a shadow.
bool DifferenceClassifier::is_pinhole(ivec2 position) const {
  if (get_difference(position) > max_dark_pinhole_difference) return false;
  ColorRange range;
  int unchanged_count = 0;
  for_each_in_neighborhood(position, expected.size, [&](ivec2 neighbor) {
    if (is_differing(neighbor)) return;
    range.expand(get_color(expected, neighbor));
    ++unchanged_count;
  });
  if (unchanged_count < 8) return false;
  const auto sum_rgb = [](Color color) { return color.r + color.g + color.b; };
  Color dark = get_color(expected, position);
  Color lit = get_color(actual, position);
  if (sum_rgb(dark) > sum_rgb(lit)) std::swap(dark, lit);
  const Color darkened(glm::ivec3(lit) * sum_rgb(dark) / std::max(1, sum_rgb(lit)), lit.a);
  const auto is_surface_color = [&](Color color) {
    return glm::clamp(color, range.min - max_channel_difference,
                      range.max + max_channel_difference) == color;
  };
  const bool is_faint = get_difference(position) <= max_pinhole_difference;
  return (is_surface_color(lit) ? is_faint || range.min != range.max
                                : is_faint && is_surface_color(dark)) &&
         all(lessThanEqual(abs(dark - darkened), Color(max_pinhole_hue_error)));
}

void DifferenceClassifier::for_each_unexplained_pixel(std::function_ref<void(ivec2)> visit) const {
  std::vector<ivec2> pinholes;
  for_each_differing_pixel([&](ivec2 position) {
    if (is_in_differing_block(position)) return visit(position);
    if (is_explained_by_neighbors(actual, expected, position) &&
        is_explained_by_neighbors(expected, actual, position)) {
      return;
    }
    if (!is_pinhole(position)) return visit(position);
    pinholes.push_back(position);
  });
  if (pinholes.empty()) return;
  // More pinholes than drivers produce are particles, as is one in the background.
  const bool are_particles =
      pinholes.size() > std::max<size_t>(1, differences.size() / pixels_per_pinhole);
  const Rgba8 background = find_dominant_color(expected);
  for (const ivec2 position : pinholes) {
    if (are_particles || expected.get_row(position.y)[position.x] == background ||
        actual.get_row(position.y)[position.x] == background) {
      visit(position);
    }
  }
}

int64_t DifferenceClassifier::count_thin_feature_pixels() const {
  int64_t count = 0;
  for_each_differing_pixel([&](ivec2 position) {
    if (is_on_ridge(expected, position, max_channel_difference) ||
        is_on_ridge(actual, position, max_channel_difference)) {
      ++count;
    }
  });
  return count;
}

}  // namespace animate
