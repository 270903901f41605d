#include "core/image/compare.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <unordered_map>

#include "core/base/error.hpp"
#include "core/base/hash.hpp"
#include "core/base/strings.hpp"
#include "core/image/compare_noise.hpp"
#include "core/image/pixel_kernel.hpp"

namespace animate {
namespace {

// Limits on the number of noise pixels. Drivers disagree on a few edge pixels, whereas a shifted
// image or an adjacent frame differs along most edges.
constexpr double max_noise_image_fraction = 0.0002;
constexpr double max_noise_perimeter_fraction = 0.025;  // the larger limit below 500x500
constexpr double max_noise_edge_fraction = 0.2;
// Drivers round points and lines differently, and can displace a whole segment. Their pixels may
// exceed the limit by this factor, if they are a smaller fraction of the edges.
constexpr int thin_feature_factor = 4;

double get_max_noise_count(ivec2 size) {
  return std::floor(std::max(max_noise_image_fraction * size.x * size.y,
                             max_noise_perimeter_fraction * 2 * (size.x + size.y)));
}

uint32_t pack_rgba(Rgba8 pixel) {
  return std::bit_cast<uint32_t>(pixel);
}

std::vector<uint8_t> compute_difference_map(const Image& first, const Image& second) {
  std::vector<uint8_t> differences(first.pixels.size());
  compute_pixel_differences(first.pixels.data(), second.pixels.data(), differences);
  return differences;
}

struct ForegroundCounts {
  int64_t union_count = 0;  // pixels
  int64_t intersection_count = 0;
};

// A pixel is foreground if it differs from `background` by more than `max_channel_difference`.
ForegroundCounts count_foreground(const Image& first, const Image& second, Rgba8 background,
                                  uint8_t max_channel_difference) {
  const std::vector<Rgba8> background_row(first.size.x, background);
  std::vector<uint8_t> a(background_row.size());
  std::vector<uint8_t> b(background_row.size());
  ForegroundCounts counts;
  for (int y = 0; y < first.size.y; ++y) {
    compute_pixel_differences(first.get_row(y), background_row.data(), a);
    compute_pixel_differences(second.get_row(y), background_row.data(), b);
    const int64_t sum = reduce_differences(a, max_channel_difference).differing_pixel_count +
                        reduce_differences(b, max_channel_difference).differing_pixel_count;
    if (sum == 0) continue;
    std::ranges::transform(a, b, a.begin(),
                           [](uint8_t left, uint8_t right) { return std::max(left, right); });
    const int64_t union_count = reduce_differences(a, max_channel_difference).differing_pixel_count;
    counts = {counts.union_count + union_count, counts.intersection_count + sum - union_count};
  }
  return counts;
}

// Counts the horizontally or vertically adjacent pixel pairs that differ by more than
// `max_channel_difference`. Stops early once the count reaches `max_count`.
int64_t count_edges(const Image& image, int max_channel_difference, int64_t max_count) {
  std::vector<uint8_t> differences(image.size.x);
  const auto count_pairs = [&](const Rgba8* first, const Rgba8* second, int pair_count) {
    const std::span<uint8_t> row = std::span(differences).first(pair_count);
    compute_pixel_differences(first, second, row);
    return reduce_differences(row, max_channel_difference).differing_pixel_count;
  };
  int64_t count = 0;
  for (int y = 0; y < image.size.y && count < max_count; ++y) {
    count += count_pairs(image.get_row(y), image.get_row(y) + 1, image.size.x - 1);
    if (y > 0) count += count_pairs(image.get_row(y), image.get_row(y - 1), image.size.x);
  }
  return count;
}

// Describes why the differing pixels are more than `tolerance` allows, if they are.
std::optional<std::string> find_exceeded_threshold(const DifferenceClassifier& classifier,
                                                   int64_t differing_count,
                                                   const Tolerance& tolerance) {
  const double max_count = get_max_differing_pixel_count(classifier.expected.size, tolerance);
  if (static_cast<double>(differing_count) > max_count) {
    return tolerance.max_pixels || max_count == 0 ? std::format("{} allowed", max_count)
                                                  : "too many for rasterization noise";
  }
  if (tolerance.max_pixels) return std::nullopt;
  int64_t unexplained_count = 0;
  ivec2 first_position(0);
  classifier.for_each_unexplained_pixel([&](ivec2 position) {
    if (unexplained_count++ == 0) first_position = position;
  });
  if (unexplained_count > 0) {
    return std::format("{} that no neighboring pixel explains, the first at {},{}",
                       unexplained_count, first_position.x, first_position.y);
  }
  double max_edge_fraction = max_noise_edge_fraction;
  const auto max_noise_count = static_cast<int64_t>(get_max_noise_count(classifier.expected.size));
  if (differing_count > max_noise_count) {
    if (differing_count - classifier.count_thin_feature_pixels() > max_noise_count) {
      return "too many for rasterization noise";
    }
    max_edge_fraction /= thin_feature_factor;
  }
  const int64_t min_edge_count =
      std::llround(static_cast<double>(differing_count) / max_edge_fraction);
  if (count_edges(classifier.expected, tolerance.max_channel_difference, min_edge_count) <
      min_edge_count) {
    return std::format("over {:.0f}% of the edges moved", 100 * max_edge_fraction);
  }
  return std::nullopt;
}

}  // namespace

PixelCountThreshold parse_pixel_threshold(std::string_view text) {
  const bool is_percent = text.ends_with('%');
  const auto amount = parse_number(text.substr(0, text.size() - (is_percent ? 1 : 0)));
  if (!amount || *amount < 0 || (is_percent && *amount > 100)) {
    throw UnlocatedInputError(
        std::format("\"{}\" is not a pixel count or a percentage such as 0.5%", text));
  }
  return {*amount, is_percent};
}

ImageComparison compare_images(const Image& expected, const Image& actual,
                               const Tolerance& tolerance, std::span<const uint8_t> mask) {
  if (expected.size != actual.size) {
    return {.differing_pixel_count = static_cast<int64_t>(expected.pixels.size()),
            .failure_message = std::format("the size is {}x{}, not {}x{}", actual.size.x,
                                           actual.size.y, expected.size.x, expected.size.y)};
  }
  std::vector<uint8_t> differences = compute_difference_map(expected, actual);
  std::ranges::transform(differences, mask, differences.begin(),
                         [](uint8_t difference, uint8_t is_selected) -> uint8_t {
                           return is_selected != 0 ? difference : 0;
                         });
  const auto [differing_count, sum, max_difference] =
      reduce_differences(differences, static_cast<uint8_t>(tolerance.max_channel_difference));
  ImageComparison result{differing_count, max_difference,
                         static_cast<double>(sum) / static_cast<double>(differences.size())};
  const auto max_index = static_cast<int>(
      as_byte_string<uint8_t>(differences).find(static_cast<char>(max_difference)));
  result.max_difference_position = {max_index % expected.size.x, max_index / expected.size.x};
  if (differing_count == 0) return result;
  const auto threshold =
      find_exceeded_threshold({expected, actual, differences, tolerance.max_channel_difference},
                              differing_count, tolerance);
  if (threshold) {
    result.failure_message =
        std::format("{} off by up to {} ({})", format_count(differing_count, "pixel"),
                    max_difference, *threshold);
  }
  return result;
}

PixelMask find_unexplained_pixels(const Image& expected, const Image& actual,
                                  int max_channel_difference) {
  const std::vector<uint8_t> differences = compute_difference_map(expected, actual);
  PixelMask mask(differences.size());
  DifferenceClassifier{expected, actual, differences, max_channel_difference}
      .for_each_unexplained_pixel([&](ivec2 position) {
        mask[static_cast<size_t>(position.y) * expected.size.x + position.x] = 1;
      });
  return mask;
}

double get_max_differing_pixel_count(ivec2 size, const Tolerance& tolerance) {
  const double pixel_count = static_cast<double>(size.x) * size.y;
  const auto& threshold = tolerance.max_pixels;
  if (!threshold) {
    if (tolerance.max_channel_difference == 0) return 0;
    return thin_feature_factor * get_max_noise_count(size);
  }
  return std::floor(threshold->is_percent ? threshold->amount * pixel_count / 100
                                          : threshold->amount);
}

Rgba8 find_dominant_color(const Image& image) {
  std::unordered_map<uint32_t, int64_t> counts;
  // Ties select the greater packed color, so the result is independent of hash order.
  std::pair<int64_t, uint32_t> best{0, 0};
  for (auto run = image.pixels.begin(); run != image.pixels.end();) {
    const uint32_t color = pack_rgba(*run);
    const auto end =
        std::find_if(run, image.pixels.end(), [&](Rgba8 p) { return pack_rgba(p) != color; });
    best = std::max(best, {counts[color] += end - run, color});
    run = end;
  }
  return std::bit_cast<Rgba8>(best.second);
}

double compute_silhouette_iou(const Image& first, const Image& second, Rgba8 background) {
  const auto [union_count, intersection_count] = count_foreground(first, second, background, 1);
  return union_count == 0
             ? 1
             : static_cast<double>(intersection_count) / static_cast<double>(union_count);
}

Image make_diff_heatmap(const Image& expected, const Image& actual, int max_channel_difference) {
  const std::vector<uint8_t> differences = compute_difference_map(expected, actual);
  Image heatmap = expected;
  for (size_t i = 0; i < differences.size(); ++i) {
    Rgba8& pixel = heatmap.pixels[i];
    const int gray = (pixel.r + pixel.g + pixel.b) / 9;
    pixel = differences[i] > max_channel_difference
                ? Rgba8(255, std::max(0, 240 - 4 * differences[i]), 0, 255)
                : Rgba8(gray, gray, gray, 255);
  }
  return heatmap;
}

}  // namespace animate
