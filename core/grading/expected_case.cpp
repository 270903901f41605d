#include "core/grading/expected_case.hpp"

#include <algorithm>

#include "core/evaluation/evaluate_scene.hpp"
#include "core/image/decode.hpp"
#include "core/image/pixel_kernel.hpp"
#include "core/render/frame_renderer.hpp"

namespace animate {
namespace {

// Rounding errors grow exponentially, so they are far smaller this fraction of the way to the frame
// at which they first show.
constexpr double stable_frame_fraction = 0.8;

constexpr int max_sampled_row_count = 32;

Image copy_rows(const Image& image, std::span<const int> row_indices) {
  Image rows({image.size.x, row_indices.size()}, Rgba8(0));
  for (int y = 0; y < rows.size.y; ++y) {
    std::copy_n(image.get_row(row_indices[y]), image.size.x, rows.get_row(y));
  }
  return rows;
}

// Takes one row from each horizontal band.
RowSample sample_rows(const Image& image, int max_channel_difference) {
  const int band_height = (image.size.y + max_sampled_row_count - 1) / max_sampled_row_count;
  std::vector<uint8_t> differences(image.size.x - 1);
  RowSample sample;
  for (int first_row = 0; first_row < image.size.y; first_row += band_height) {
    std::pair<int64_t, int> best{0, first_row};  // (edge count, row index)
    for (int y = first_row; y < std::min(first_row + band_height, image.size.y); ++y) {
      compute_pixel_differences(image.get_row(y), image.get_row(y) + 1, differences);
      best = std::max(
          best, {reduce_differences(differences, max_channel_difference).differing_pixel_count, y});
    }
    sample.edge_count += best.first;
    sample.row_indices.push_back(best.second);
  }
  sample.rows = copy_rows(image, sample.row_indices);
  return sample;
}

// Stops at the row that exceeds `max_count`, which for most mismatches is one of the first.
bool exceeds_differing_count(const RowSample& sample, const Image& image,
                             int max_channel_difference, double max_count) {
  std::vector<uint8_t> differences(image.size.x);
  int64_t count = 0;
  for (int y = 0; y < sample.rows.size.y; ++y) {
    compute_pixel_differences(sample.rows.get_row(y), image.get_row(sample.row_indices[y]),
                              differences);
    count += reduce_differences(differences, max_channel_difference).differing_pixel_count;
    if (static_cast<double>(count) > max_count) return true;
  }
  return false;
}

std::map<int, Image> read_references(const TestCase& test_case) {
  std::map<int, Image> references;
  for (const int frame : test_case.frames) {
    references.emplace(frame, read_png(test_case.get_reference_path(frame)));
  }
  return references;
}

}  // namespace

ExpectedCase::ExpectedCase(const TestCase& test_case, GradingContext& context)
    : test_case_(test_case),
      context_(context),
      references_(read_references(test_case)),
      simulation_(test_case.scene, test_case.frames) {
  for (const int frame : test_case.frames) is_chaotic_by_frame_[frame] = false;
}

Image ExpectedCase::render_variant(const RenderVariant& variant, bool with_bodies) {
  PreparedScene scene = test_case_.scene;
  scene.image_size = {variant.width, variant.height};
  scene.render_settings.diagonal = variant.diagonal;
  for (SceneObject& object : scene.objects) {
    if (with_bodies || !object.body) continue;
    object.mesh = std::make_shared<Mesh>();
    object.body = nullptr;
    object.subdivision = {};
    object.particle_radius = 0;
  }
  return FrameRenderer(context_.renderer, scene, 1)
      .render_frame(evaluate_scene(scene, simulation_.get_state(variant.run_index, variant.frame),
                                   EvaluationMode::render));
}

std::shared_ptr<const Image> ExpectedCase::get_image(const RenderVariant& variant) {
  return context_.images.get({&test_case_, variant}, [&] { return render_variant(variant); });
}

bool ExpectedCase::matches_variant(const Image& image, const RenderVariant& variant) {
  const Tolerance& tolerance = test_case_.tolerance;
  const auto sample = context_.row_samples.get({&test_case_, variant}, [&] {
    // The images of a graded frame are needed again, by get_model() or by the next frame.
    return references_.contains(variant.frame)
               ? sample_rows(*get_image(variant), tolerance.max_channel_difference)
               : sample_rows(render_variant(variant), tolerance.max_channel_difference);
  });
  double max_count = get_max_differing_pixel_count(image.size, tolerance);
  if (!tolerance.max_pixels) {
    // Rasterization noise moves few of the edges; another frame of sparse points moves all.
    max_count = std::min(max_count, 8 + static_cast<double>(sample->edge_count) / 4);
  }
  return !exceeds_differing_count(*sample, image, tolerance.max_channel_difference, max_count) &&
         compare_images(*get_image(variant), image, tolerance).is_match();
}

std::shared_ptr<const std::optional<EnsembleModel>> ExpectedCase::get_model(
    const RenderVariant& variant) {
  return context_.models.get({&test_case_, variant}, [&]() -> std::optional<EnsembleModel> {
    const auto unperturbed = get_image(variant);
    std::vector<Image> runs{downsample_for_model(*unperturbed)};
    bool do_runs_differ = false;
    RenderVariant perturbed = variant;
    for (const int run_index : simulation_.list_perturbed_runs(variant.frame)) {
      perturbed.run_index = run_index;
      const auto image = get_image(perturbed);
      const ImageComparison comparison = compare_images(*unperturbed, *image, test_case_.tolerance);
      do_runs_differ = do_runs_differ || comparison.differing_pixel_count > 0;
      if (!comparison.is_match()) is_chaotic_by_frame_.at(variant.frame) = true;
      runs.push_back(downsample_for_model(*image));
    }
    if (!do_runs_differ) return std::nullopt;
    return EnsembleModel(downsample_for_model(render_variant(variant, false)), runs,
                         test_case_.tolerance.max_channel_difference);
  });
}

std::optional<int> ExpectedCase::get_first_chaotic_frame() const {
  for (const auto& [frame, is_chaotic] : is_chaotic_by_frame_) {
    if (is_chaotic) return frame;
  }
  return std::nullopt;
}

bool ExpectedCase::do_runs_match(int frame, ivec2 size) {
  const Image unperturbed = render_variant({frame, size.x, size.y});
  return std::ranges::all_of(simulation_.list_perturbed_runs(frame), [&](int run_index) {
    const Image image = render_variant({frame, size.x, size.y, QuadDiagonal::b_to_d, run_index});
    return compare_images(unperturbed, image, test_case_.tolerance).is_match();
  });
}

int ExpectedCase::find_stable_frame(int chaotic_frame) {
  const ivec2 size = get_reference(chaotic_frame).size;
  const std::vector<int> frames = simulation_.list_sampled_frames(chaotic_frame);
  // Bisection, because rendering every state would cost more than simulating it.
  size_t low = 0;
  for (size_t high = frames.size() - 1; high - low > 1;) {
    const size_t middle = (low + high) / 2;
    (do_runs_match(frames[middle], size) ? low : high) = middle;
  }
  const double max_frame = stable_frame_fraction * frames[low];
  while (low > 0 && (frames[low] > max_frame || !do_runs_match(frames[low], size))) --low;
  return frames[low];
}

}  // namespace animate
