#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/image/compare.hpp"

namespace animate {

// Box-filters an image to at most 1,024 pixels per side, which bounds an EnsembleModel's memory.
Image downsample_for_model(const Image& image);

// What the images of several correct runs have in common. The pixels near any disagreement form the
// uncertain region. There an image is judged by statistics, whose limits come from scoring each run
// against the others (leave-one-out).
class EnsembleModel {
 public:
  // `backdrop` is the scene without its simulated objects. It and the two or more `runs` are
  // results of downsample_for_model().
  EnsembleModel(const Image& backdrop, std::span<const Image> runs, int max_channel_difference);

  // Selects the pixels outside the uncertain region, for the size before downsampling.
  PixelMask make_agreement_mask(ivec2 image_size) const;

  // Describes how the uncertain region of `image`, which has the size before downsampling, is
  // unlike that of every run, if it is.
  std::optional<std::string> find_implausibility(const Image& image) const;

  size_t get_byte_count() const;

 private:
  // The uncertain region of one image. The foreground is what differs from the backdrop: the
  // simulated objects and their shadows.
  struct Sample {
    std::vector<Rgba8> colors;
    PixelMask is_foreground;
    std::vector<std::pair<int, int>> histogram;  // (color bin, foreground pixel count), sorted
    double area = 0;                             // of the foreground, in pixels
    double roughness = 0;        // mean square root of the difference of adjacent foreground pixels
    double noise = 0;            // the same above max_channel_difference, which excludes dithering
    double graininess = 0;       // noise relative to that at a lag of 4 pixels; 1 for white noise
    double peak_brightness = 0;  // mean R + G + B of the brightest 1% of the foreground
  };
  // What a set of runs shows in the uncertain region.
  struct Consensus {
    int run_count = 0;
    std::vector<Rgba8> min_colors;
    std::vector<Rgba8> max_colors;
    std::vector<uint8_t> foreground_counts;
    std::vector<int> max_bin_counts;
    std::vector<uint8_t> color_ranges;  // the largest over the channels
    std::vector<int> stable_indices;    // the eighth of the shared foreground that varies least
  };
  // From a sample to a consensus, in pixels except for `stable_error`.
  struct Distances {
    double color = 0;         // foreground beyond the runs' color histograms
    double silhouette = 0;    // mean symmetric difference of the foregrounds
    double new_area = 0;      // foreground where no run has any
    double envelope = 0;      // outside the runs' per-pixel color range
    double outline = 0;       // boundary of new foreground that follows an edge of the backdrop
    double stable_error = 0;  // mean 8-bit levels outside that range, over the stable pixels
  };

  Sample make_sample(const Image& image) const;
  Consensus make_consensus(const Sample* excluded_run) const;
  std::vector<int> select_stable_pixels(const Consensus& consensus) const;
  int count_outline_pixels(const Sample& sample, const Consensus& consensus) const;
  Distances compute_distances(const Sample& sample, const Consensus& consensus) const;

  Image backdrop_;
  ivec2 size_;
  int max_channel_difference_;
  PixelMask is_uncertain_;
  std::vector<int> pixel_indices_;  // of the uncertain region, increasing
  std::vector<Sample> runs_;
  Consensus consensus_;
  Distances max_distances_;
};

}  // namespace animate
