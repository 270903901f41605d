#include "core/image/quantize.hpp"

#include <algorithm>
#include <bit>

namespace animate {
namespace {

struct CountedColor {
  Rgba8 color;
  uint32_t pixel_count = 0;
  uint32_t id = 0;  // from 1; 0 means transparent
};

// Returns the distinct opaque colors, and writes the ID of each pixel's color to `color_ids`.
std::vector<CountedColor> count_colors(std::span<const Rgba8> pixels,
                                       std::span<uint32_t> color_ids) {
  // Open addressing, with a load factor of at most a half.
  const int hash_bit_count = std::bit_width(std::min<size_t>(pixels.size(), (1 << 24) - 1)) + 1;
  std::vector<uint32_t> id_table(size_t{1} << hash_bit_count);
  std::vector<CountedColor> colors;
  for (size_t begin = 0, end = 0; begin < pixels.size(); begin = end) {
    const auto bits = std::bit_cast<uint32_t>(pixels[begin]);
    while (end < pixels.size() && std::bit_cast<uint32_t>(pixels[end]) == bits) ++end;
    if (pixels[begin].a == 0) continue;
    const Rgba8 color(pixels[begin].r, pixels[begin].g, pixels[begin].b, 255);
    const auto key = std::bit_cast<uint32_t>(color);
    size_t slot = key * 0x9E3779B1U >> (32 - hash_bit_count);
    while (id_table[slot] != 0 &&
           std::bit_cast<uint32_t>(colors[id_table[slot] - 1].color) != key) {
      slot = (slot + 1) & (id_table.size() - 1);
    }
    if (id_table[slot] == 0) {
      id_table[slot] = colors.size() + 1;
      colors.push_back({color, 0, id_table[slot]});
    }
    colors[id_table[slot] - 1].pixel_count += end - begin;
    std::ranges::fill(color_ids.subspan(begin, end - begin), id_table[slot]);
  }
  return colors;
}

// A nonempty set of colors that share a palette entry.
struct ColorCluster {
  std::span<CountedColor> colors;
  glm::dvec3 mean;
  int split_channel = 0;     // of the largest squared error
  double squared_error = 0;  // of that channel, summed over the pixels; 0 for one color

  explicit ColorCluster(std::span<CountedColor> members) : colors(members) {
    int64_t pixel_count = 0;
    glm::i64vec3 sum(0);
    glm::i64vec3 square_sum(0);
    for (const CountedColor& member : colors) {
      const glm::i64vec3 color(member.color);
      pixel_count += member.pixel_count;
      sum += color * int64_t{member.pixel_count};
      square_sum += color * color * int64_t{member.pixel_count};
    }
    mean = glm::dvec3(sum) / static_cast<double>(pixel_count);
    if (colors.size() == 1) return;
    const glm::dvec3 errors = glm::dvec3(square_sum) - mean * glm::dvec3(sum);
    for (const int channel : {1, 2}) {
      if (errors[channel] > errors[split_channel]) split_channel = channel;
    }
    squared_error = errors[split_channel];
  }
};

// Repeatedly splits the cluster with the largest squared error at its mean.
std::vector<ColorCluster> cluster_colors(std::span<CountedColor> colors, size_t max_count) {
  std::vector<ColorCluster> clusters;
  if (!colors.empty()) clusters.emplace_back(colors);
  while (clusters.size() < std::min(max_count, colors.size())) {
    ColorCluster& cluster = *std::ranges::max_element(clusters, {}, &ColorCluster::squared_error);
    const std::span<CountedColor> upper =
        std::ranges::partition(cluster.colors, [&](const CountedColor& member) {
          return member.color[cluster.split_channel] <= cluster.mean[cluster.split_channel];
        });
    cluster = ColorCluster(cluster.colors.first(cluster.colors.size() - upper.size()));
    clusters.emplace_back(upper);
  }
  return clusters;
}

}  // namespace

IndexedImage quantize_colors(std::span<const Rgba8> pixels) {
  std::vector<uint32_t> color_ids(pixels.size());
  std::vector<CountedColor> colors = count_colors(pixels, color_ids);
  std::vector<uint8_t> indices_by_id(colors.size() + 1, IndexedImage::transparent_index);
  IndexedImage image;
  std::fill_n(image.palette.begin(), IndexedImage::transparent_index, Rgba8(0, 0, 0, 255));
  for (uint8_t index = 0;
       const ColorCluster& cluster : cluster_colors(colors, IndexedImage::transparent_index)) {
    image.palette[index] = Rgba8(cluster.mean + 0.5, 255);
    for (const CountedColor& member : cluster.colors) indices_by_id[member.id] = index;
    ++index;
  }
  image.indices.resize(pixels.size());
  std::ranges::transform(color_ids, image.indices.begin(),
                         [table = indices_by_id.data()](uint32_t id) { return table[id]; });
  return image;
}

}  // namespace animate
