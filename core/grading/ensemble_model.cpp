#include "core/grading/ensemble_model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>
#include <tuple>

#include "core/base/exact_math.hpp"
#include "core/image/pixel_kernel.hpp"

namespace animate {
namespace {

constexpr int max_model_dimension = 1024;
// Keeps statistics positive, and steady for a tiny foreground.
constexpr double pseudocount = 16;
constexpr int color_bin_count = 32;  // per channel

int get_downsampling_factor(ivec2 size) {
  return (std::max(size.x, size.y) + max_model_dimension - 1) / max_model_dimension;
}

int compute_color_difference(Rgba8 a, Rgba8 b) {
  return std::max(std::max(std::abs(a.r - b.r), std::abs(a.g - b.g)),
                  std::max(std::abs(a.b - b.b), std::abs(a.a - b.a)));
}

// Flat channels let the compiler vectorize a loop over colors.
std::span<const uint8_t> get_channels(std::span<const Rgba8> colors) {
  return {reinterpret_cast<const uint8_t*>(colors.data()), colors.size_bytes()};
}
std::span<uint8_t> get_mutable_channels(std::span<Rgba8> colors) {
  return {reinterpret_cast<uint8_t*>(colors.data()), colors.size_bytes()};
}

// For each color, the largest amount by which a channel is below `lower` or above `upper`.
std::vector<uint8_t> compute_range_excesses(std::span<const Rgba8> colors,
                                            std::span<const Rgba8> lower,
                                            std::span<const Rgba8> upper) {
  std::vector<uint8_t> excesses(colors.size());
  const auto get_excess = [values = get_channels(colors), min = get_channels(lower),
                           max = get_channels(upper)](size_t i) -> uint8_t {
    return std::max(values[i], max[i]) - max[i] + min[i] - std::min(values[i], min[i]);
  };
  for (size_t i = 0; uint8_t& excess : excesses) {
    excess = std::max(std::max(get_excess(i), get_excess(i + 1)),
                      std::max(get_excess(i + 2), get_excess(i + 3)));
    i += 4;
  }
  return excesses;
}

PixelMask find_differing_pixels(const Image& first, const Image& second, int max_difference) {
  PixelMask mask(first.pixels.size());
  compute_pixel_differences(first.pixels.data(), second.pixels.data(), mask);
  for (uint8_t& value : mask) value = value > max_difference ? 1 : 0;
  return mask;
}

// The chessboard distance to the nearest selected pixel, by a two-pass chamfer transform.
std::vector<int> compute_distance_map(const PixelMask& mask, ivec2 size) {
  std::vector<int> distances(mask.size());
  for (size_t i = 0; i < mask.size(); ++i) distances[i] = mask[i] != 0 ? 0 : size.x + size.y;
  for (int pass = 0; pass < 2; ++pass) {
    for (int y = 0; y < size.y; ++y) {
      int* row = &distances[static_cast<size_t>(y) * size.x];
      const int* above = y > 0 ? row - size.x : row;
      for (int x = 0; x < size.x; ++x) {
        const int left = x > 0 ? x - 1 : x;
        const int right = x + 1 < size.x ? x + 1 : x;
        const int nearest =
            std::min(std::min(row[left], above[left]), std::min(above[x], above[right]));
        row[x] = std::min(row[x], nearest + 1);
      }
    }
    std::ranges::reverse(distances);  // rotates by 180 degrees
  }
  return distances;
}

// The pixels on which any two runs differ, dilated because a further run can stray beyond these.
// The radius grows with the largest Hausdorff distance between a run's foreground and the first's.
PixelMask find_uncertain_region(const Image& backdrop, std::span<const Image> runs,
                                int max_channel_difference) {
  const ivec2 size = backdrop.size;
  const PixelMask first_foreground =
      find_differing_pixels(runs[0], backdrop, max_channel_difference);
  const std::vector<int> first_distances = compute_distance_map(first_foreground, size);
  PixelMask region(backdrop.pixels.size());
  int hausdorff_distance = 0;
  for (const Image& run : runs.subspan(1)) {
    const PixelMask differs = find_differing_pixels(run, runs[0], 0);
    const PixelMask foreground = find_differing_pixels(run, backdrop, max_channel_difference);
    const std::vector<int> distances = compute_distance_map(foreground, size);
    for (size_t i = 0; i < region.size(); ++i) {
      if (differs[i] == 0) continue;
      region[i] = 1;
      if (foreground[i] == first_foreground[i]) continue;
      hausdorff_distance = std::max({hausdorff_distance, distances[i], first_distances[i]});
    }
  }
  const int radius = 2 + std::max(size.x, size.y) / 64 + 2 * hausdorff_distance;
  const std::vector<int> distances = compute_distance_map(region, size);
  for (size_t i = 0; i < region.size(); ++i) region[i] = distances[i] <= radius ? 1 : 0;
  return region;
}

// Bins have a border of one, so that a neighbor's index never wraps to another row.
constexpr int bin_stride = color_bin_count + 2;
constexpr int histogram_size = bin_stride * bin_stride * bin_stride;

int get_color_bin(ivec3 coordinates) {
  return (coordinates.x * bin_stride + coordinates.y) * bin_stride + coordinates.z;
}

// The mean square root of the difference between foreground pixels `lag` apart in x or y, less
// `threshold` levels.
double compute_roughness(const Image& image, const PixelMask& is_foreground,
                         std::span<const int> foreground_indices, int lag, int threshold) {
  double sum = pseudocount;
  double pair_count = pseudocount;
  for (const int index : foreground_indices) {
    const int left = index % image.size.x >= lag ? index - lag : -1;
    for (const int neighbor : {left, index - lag * image.size.x}) {
      if (neighbor < 0 || is_foreground[neighbor] == 0) continue;
      const int difference = compute_color_difference(image.pixels[index], image.pixels[neighbor]);
      sum += std::sqrt(std::max(0, difference - threshold));
      ++pair_count;
    }
  }
  return sum / pair_count;
}

// Extends the range of a positive statistic over the runs, on a logarithmic scale: by 1.5 times its
// width, and then by the factor `min_margin`.
std::ranges::minmax_result<double> extend_range(std::ranges::minmax_result<double> range,
                                                double min_margin) {
  const double margin = min_margin * exact::pow(range.max / range.min, 1.5);
  return {range.min / margin, range.max * margin};
}

}  // namespace

Image downsample_for_model(const Image& image) {
  const int factor = get_downsampling_factor(image.size);
  if (factor == 1) return image;
  Image result((image.size + factor - 1) / factor, Rgba8(0));
  for (int y = 0; y < result.size.y; ++y) {
    for (int x = 0; x < result.size.x; ++x) {
      ivec4 sum(0);
      for (int row_offset = 0; row_offset < factor; ++row_offset) {
        const Rgba8* row = image.get_row(std::min(y * factor + row_offset, image.size.y - 1));
        for (int i = 0; i < factor; ++i) {
          sum += ivec4(row[std::min(x * factor + i, image.size.x - 1)]);
        }
      }
      result.get_row(y)[x] = (sum + factor * factor / 2) / (factor * factor);
    }
  }
  return result;
}

EnsembleModel::EnsembleModel(const Image& backdrop, std::span<const Image> runs,
                             int max_channel_difference)
    : backdrop_(backdrop),
      size_(backdrop.size),
      max_channel_difference_(max_channel_difference),
      is_uncertain_(find_uncertain_region(backdrop, runs, max_channel_difference)) {
  for (size_t i = 0; i < is_uncertain_.size(); ++i) {
    if (is_uncertain_[i] != 0) pixel_indices_.push_back(static_cast<int>(i));
  }
  for (const Image& run : runs) runs_.push_back(make_sample(run));
  for (const Sample& run : runs_) {
    const Distances distances = compute_distances(run, make_consensus(&run));
    for (const auto member :
         {&Distances::color, &Distances::silhouette, &Distances::new_area, &Distances::envelope,
          &Distances::outline, &Distances::stable_error}) {
      max_distances_.*member = std::max(max_distances_.*member, distances.*member);
    }
  }
  consensus_ = make_consensus(nullptr);
}

EnsembleModel::Sample EnsembleModel::make_sample(const Image& image) const {
  Sample sample{std::vector<Rgba8>(pixel_indices_.size()), PixelMask(pixel_indices_.size())};
  const PixelMask is_foreground = find_differing_pixels(image, backdrop_, max_channel_difference_);
  std::vector<int> bin_counts(histogram_size);
  std::vector<int> foreground_indices;
  std::vector<int> brightnesses{1};
  for (size_t i = 0; i < pixel_indices_.size(); ++i) {
    const int index = pixel_indices_[i];
    const Rgba8 color = sample.colors[i] = image.pixels[index];
    if (is_foreground[index] == 0) continue;
    sample.is_foreground[i] = 1;
    foreground_indices.push_back(index);
    brightnesses.push_back(1 + color.r + color.g + color.b);
    ++bin_counts[get_color_bin(ivec3(color) / (256 / color_bin_count) + 1)];
  }
  for (size_t bin = 0; bin < bin_counts.size(); ++bin) {
    if (bin_counts[bin] > 0) sample.histogram.emplace_back(bin, bin_counts[bin]);
  }
  sample.area = pseudocount + static_cast<double>(foreground_indices.size());
  sample.roughness = compute_roughness(image, is_foreground, foreground_indices, 1, 0);
  const auto compute_noise = [&](int lag) {
    constexpr double min_noise = 0.25;  // steadies the ratios for a smooth surface
    return min_noise + compute_roughness(image, is_foreground, foreground_indices, lag,
                                         max_channel_difference_);
  };
  sample.noise = compute_noise(1);
  sample.graininess = sample.noise / compute_noise(4);
  const auto peak_end = brightnesses.begin() + std::ssize(brightnesses) / 100 + 1;
  std::ranges::nth_element(brightnesses, peak_end - 1, std::greater());
  sample.peak_brightness = std::accumulate(brightnesses.begin(), peak_end, 0.0) /
                           static_cast<double>(peak_end - brightnesses.begin());
  return sample;
}

EnsembleModel::Consensus EnsembleModel::make_consensus(const Sample* excluded_run) const {
  const size_t pixel_count = pixel_indices_.size();
  Consensus consensus{0, std::vector(pixel_count, Rgba8(255)), std::vector(pixel_count, Rgba8(0)),
                      std::vector<uint8_t>(pixel_count), std::vector<int>(histogram_size)};
  for (const Sample& run : runs_) {
    if (&run == excluded_run) continue;
    ++consensus.run_count;
    for (const auto& [bin, count] : run.histogram) {
      consensus.max_bin_counts[bin] = std::max(consensus.max_bin_counts[bin], count);
    }
    const auto accumulate = [](std::span<uint8_t> totals, std::span<const uint8_t> values,
                               auto combine) {
      std::ranges::transform(totals, values, totals.begin(), combine);
    };
    accumulate(get_mutable_channels(consensus.min_colors), get_channels(run.colors),
               [](uint8_t a, uint8_t b) { return std::min(a, b); });
    accumulate(get_mutable_channels(consensus.max_colors), get_channels(run.colors),
               [](uint8_t a, uint8_t b) { return std::max(a, b); });
    accumulate(consensus.foreground_counts, run.is_foreground, std::plus());
  }
  consensus.color_ranges =
      compute_range_excesses(consensus.max_colors, consensus.min_colors, consensus.min_colors);
  consensus.stable_indices = select_stable_pixels(consensus);
  return consensus;
}

// Ranks by the color range summed over 3x3 cells, because runs can agree on one pixel by chance.
std::vector<int> EnsembleModel::select_stable_pixels(const Consensus& consensus) const {
  const int cell_size = 1 + std::max(size_.x, size_.y) / 48;
  const int stride = size_.x / cell_size + 3;  // with a border of one cell
  const auto get_cell = [&](size_t i) {
    const int index = pixel_indices_[i];
    return (index / size_.x / cell_size + 1) * stride + index % size_.x / cell_size + 1;
  };
  std::vector<int> range_sums(static_cast<size_t>(stride) * (size_.y / cell_size + 3));
  for (size_t i = 0; i < pixel_indices_.size(); ++i) {
    range_sums[get_cell(i)] += consensus.color_ranges[i];
  }
  std::vector<std::pair<int, int>> ranking;  // (range sum, index)
  for (size_t i = 0; i < pixel_indices_.size(); ++i) {
    if (consensus.foreground_counts[i] != consensus.run_count) continue;
    const int cell = get_cell(i);
    int sum = 0;
    for (int k = 0; k < 9; ++k) sum += range_sums[cell + (k / 3 - 1) * stride + k % 3 - 1];
    ranking.emplace_back(sum, i);
  }
  const auto stable_end = ranking.begin() + std::ssize(ranking) / 8;
  std::ranges::nth_element(ranking, stable_end);
  return {std::from_range, std::ranges::subrange(ranking.begin(), stable_end) | std::views::values};
}

// A simulated object that strays over a static one crosses its outline. A static object that is
// missing or recolored changes pixels up to that outline, and no farther.
int EnsembleModel::count_outline_pixels(const Sample& sample, const Consensus& consensus) const {
  constexpr int min_edge_contrast = 8;
  enum State : uint8_t { unchanged, new_foreground, known_foreground };
  std::vector<State> states(is_uncertain_.size(), unchanged);
  for (size_t i = 0; i < pixel_indices_.size(); ++i) {
    if (sample.is_foreground[i] != 0) states[pixel_indices_[i]] = new_foreground;
    if (consensus.foreground_counts[i] != 0) states[pixel_indices_[i]] = known_foreground;
  }
  int count = 0;
  for (const int index : pixel_indices_) {
    if (states[index] != new_foreground) continue;
    const ivec2 position(index % size_.x, index / size_.x);
    if (any(lessThan(min(position, size_ - 1 - position), ivec2(2)))) continue;
    for (const int step : {-1, 1, -size_.x, size_.x}) {
      // A change less than three pixels deep may be rasterization noise.
      if (states[index + step] == unchanged && states[index - step] == new_foreground &&
          states[index - 2 * step] == new_foreground &&
          compute_color_difference(backdrop_.pixels[index], backdrop_.pixels[index + step]) >
              min_edge_contrast) {
        ++count;
      }
    }
  }
  return count;
}

EnsembleModel::Distances EnsembleModel::compute_distances(const Sample& sample,
                                                          const Consensus& consensus) const {
  Distances distances{.outline = static_cast<double>(count_outline_pixels(sample, consensus))};
  for (const auto& [bin, count] : sample.histogram) {
    int expected_count = 0;
    for (int i = 0; i < 27; ++i) {
      const int neighbor = bin + get_color_bin(ivec3(i % 3, i / 3 % 3, i / 9) - 1);
      expected_count = std::max(expected_count, consensus.max_bin_counts[neighbor]);
    }
    distances.color += std::max(0, count - 4 * expected_count);
  }
  const std::vector<uint8_t> excesses =
      compute_range_excesses(sample.colors, consensus.min_colors, consensus.max_colors);
  const auto compute_excess = [&](size_t i) { return excesses[i] - max_channel_difference_; };
  int silhouette_sum = 0;
  int new_area = 0;
  int envelope = 0;
  for (size_t i = 0; i < excesses.size(); ++i) {
    const int count = consensus.foreground_counts[i];
    const int is_foreground = sample.is_foreground[i];
    silhouette_sum += std::abs(is_foreground * consensus.run_count - count);
    new_area += count == 0 ? is_foreground : 0;
    envelope += compute_excess(i) > consensus.color_ranges[i] / 2 ? 1 : 0;
  }
  distances.silhouette = static_cast<double>(silhouette_sum) / consensus.run_count;
  distances.new_area = new_area;
  distances.envelope = envelope;
  // Clamped, so that a few displaced edge pixels do not dominate.
  for (const int i : consensus.stable_indices) {
    distances.stable_error += std::clamp(compute_excess(i), 0, 16);
  }
  distances.stable_error /= pseudocount + static_cast<double>(consensus.stable_indices.size());
  return distances;
}

PixelMask EnsembleModel::make_agreement_mask(ivec2 image_size) const {
  const int factor = get_downsampling_factor(image_size);
  PixelMask mask(static_cast<size_t>(image_size.x) * image_size.y);
  for (int y = 0; y < image_size.y; ++y) {
    const std::span row(&is_uncertain_[static_cast<size_t>(y / factor) * size_.x], size_.x);
    uint8_t* output = &mask[static_cast<size_t>(y) * image_size.x];
    if (factor == 1) {
      std::ranges::transform(row, output, [](uint8_t is_uncertain) { return is_uncertain ^ 1; });
      continue;
    }
    for (int x = 0; x < image_size.x; ++x) output[x] = row[x / factor] ^ 1;
  }
  return mask;
}

std::optional<std::string> EnsembleModel::find_implausibility(const Image& image) const {
  const Sample sample =
      image.size == size_ ? make_sample(image) : make_sample(downsample_for_model(image));
  const auto get_range = [&](double Sample::* member) {
    return std::ranges::minmax(runs_ | std::views::transform(member));
  };
  const double area = get_range(&Sample::area).max;
  const auto [min_area, max_area] = extend_range(get_range(&Sample::area), 1.15);
  const double min_roughness = extend_range(get_range(&Sample::roughness), 1.3).min;
  const double max_noise = extend_range(get_range(&Sample::noise), 1.3).max;
  const Distances distances = compute_distances(sample, consensus_);
  // Deviations are heavy-tailed: now and then a cloth folds another way. The factors allow for that
  // with few runs, and the constant terms for another rasterizer.
  const std::initializer_list<std::tuple<double, double, std::string_view>> limits{
      {min_area, sample.area, "the simulated objects cover too little of the image"},
      {sample.area, max_area, "the simulated objects cover too much of the image"},
      {min_roughness, sample.roughness, "the shading is flatter than in any correct run"},
      {sample.noise, max_noise, "the shading is noisier than in any correct run"},
      {sample.graininess, extend_range(get_range(&Sample::graininess), 1.15).max,
       "the shading is noisier than in any correct run"},
      {extend_range(get_range(&Sample::peak_brightness), 1.05).min, sample.peak_brightness,
       "the highlights are darker than in any correct run"},
      {distances.outline, 4 * max_distances_.outline + 6 + std::max(size_.x, size_.y) / 64.0,
       "the image changes along an outline that every correct run keeps"},
      {distances.color, 4 * max_distances_.color + 0.01 * area + 4,
       "the image has colors that no correct run has"},
      {distances.stable_error, 5 * max_distances_.stable_error + 0.7,
       "the shading differs where correct runs nearly agree"},
      {distances.new_area, 5 * max_distances_.new_area + 0.025 * area + 4,
       "the simulated objects reach where those of no correct run do"},
      {distances.silhouette, 3 * max_distances_.silhouette + 0.01 * area + 4,
       "the silhouette is far from those of all correct runs"},
      {distances.envelope, 5 * max_distances_.envelope + 0.02 * area + 4,
       "too many pixels are outside the range of correct runs"}};
  for (const auto& [value, limit, message] : limits) {
    if (value > limit) return std::string(message);
  }
  return std::nullopt;
}

size_t EnsembleModel::get_byte_count() const {
  size_t byte_count = is_uncertain_.size() * (1 + sizeof(Rgba8)) +
                      pixel_indices_.size() * (2 * sizeof(int) + 2 * sizeof(Rgba8) + 1) +
                      histogram_size * sizeof(int);
  for (const Sample& run : runs_) {
    byte_count += run.colors.size() * (sizeof(Rgba8) + 1) + std::span(run.histogram).size_bytes();
  }
  return byte_count;
}

}  // namespace animate
