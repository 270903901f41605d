#include "core/grading/image_grader.hpp"

#include <algorithm>
#include <expected>

#include "core/base/error.hpp"
#include "core/image/decode.hpp"
#include "core/regression/frame_comparison.hpp"

namespace animate {
namespace {

// In pixels. A smaller image is weak evidence; a larger one is too expensive to render.
constexpr int min_image_dimension = 128;
constexpr int max_image_dimension = 4096;
// Larger images are graded one at a time, so that memory does not grow with the thread count.
constexpr int max_concurrent_pixel_count = 2048 * 2048;

void check_gradable_size(ivec2 size, ivec2 expected_size) {
  if (size == expected_size) return;
  const std::string sizes =
      std::format("the size is {}x{}, not {}x{}", size.x, size.y, expected_size.x, expected_size.y);
  if (2 * std::abs(size.x * expected_size.y - size.y * expected_size.x) >
      std::max(expected_size.x, expected_size.y)) {
    throw UnlocatedInputError(sizes + ", and the aspect ratio differs");
  }
  const int dimension = std::max(size.x, size.y);
  if (dimension > max_image_dimension ||
      dimension < std::min(min_image_dimension, std::max(expected_size.x, expected_size.y) / 2)) {
    throw UnlocatedInputError(std::format("{}, and too {} to grade", sizes,
                                          dimension > max_image_dimension ? "large" : "small"));
  }
}

class ImageGrader {
 public:
  ImageGrader(const Image& image, ExpectedCase& expected_case, int frame, HtmlReport* report)
      : image_(image),
        case_(expected_case),
        frame_(frame),
        report_(report),
        reference_(expected_case.get_reference(frame)),
        tolerance_(expected_case.get_test_case().tolerance) {}

  FrameResult grade() {
    const ImageComparison comparison = compare_images(reference_, image_, tolerance_);
    if (comparison.is_match()) return make_result(reference_, comparison);
    std::optional<ImageComparison> resized_comparison;
    for (const QuadDiagonal diagonal : quad_diagonals) {
      const RenderVariant variant = make_variant(frame_, diagonal);
      const auto rendered = case_.get_image(variant);
      const ImageComparison variant_comparison = compare_images(*rendered, image_, tolerance_);
      if (variant_comparison.is_match()) {
        return make_variant_result(variant, *rendered, variant_comparison);
      }
      if (is_resized() && variant == make_variant(frame_)) resized_comparison = variant_comparison;
    }
    if (const auto variant = find_matching_perturbed_run()) {
      const auto rendered = case_.get_image(*variant);
      return make_variant_result(*variant, *rendered,
                                 compare_images(*rendered, image_, tolerance_));
    }
    return resized_comparison
               ? diagnose_mismatch(*case_.get_image(make_variant(frame_)), *resized_comparison)
               : diagnose_mismatch(reference_, comparison);
  }

 private:
  FrameResult diagnose_mismatch(const Image& expected, const ImageComparison& comparison) {
    FrameResult result = make_result(expected, comparison);
    if (const auto diagnosis = diagnose_exact_error()) {
      result.message = *diagnosis;
    } else if (const auto plausibility = check_against_ensemble()) {
      result.verdict = Verdict::inconclusive;
      result.message = "the frame is chaotic, and the image is within the spread of correct runs";
    } else if (const auto flip = diagnose_flip()) {
      result.message = *flip;
    } else if (plausibility.error().empty()) {
      result.message = std::format("{}; {}", diagnose_probable_error(expected), result.message);
    } else {
      result.message =
          std::format("{}; {}", diagnose_probable_error(expected), plausibility.error());
    }
    return result;
  }

  std::optional<RenderVariant> find_matching_perturbed_run() {
    for (const int run_index : case_.get_simulation().list_perturbed_runs(frame_)) {
      for (const QuadDiagonal diagonal : quad_diagonals) {
        const RenderVariant variant = make_variant(frame_, diagonal, run_index);
        if (case_.matches_variant(image_, variant)) return variant;
      }
    }
    return std::nullopt;
  }

  FrameResult make_variant_result(const RenderVariant& variant, const Image& expected,
                                  const ImageComparison& comparison) const {
    FrameResult result = make_result(expected, comparison);
    result.message =
        std::format("matches the scene as rendered{}{}{}",
                    is_resized() ? std::format(" at {}x{}", variant.width, variant.height) : "",
                    variant.diagonal == QuadDiagonal::a_to_c ? " with the other quad diagonal" : "",
                    variant.run_index > 0 ? " after a simulation that rounds differently" : "");
    return result;
  }

  // Detects errors that floating-point rounding cannot cause.
  std::optional<std::string> diagnose_exact_error() {
    const Rgba8 first = image_.pixels[0];
    if (std::ranges::all_of(image_.pixels, [&](Rgba8 pixel) { return pixel == first; })) {
      return "the image is blank";
    }
    if (frame_ > 1 && matches_frame(image_, 0)) return "nothing moved: this is frame 0";
    for (const int frame : case_.get_simulation().list_nearby_frames(frame_)) {
      if (matches_frame(image_, frame)) {
        return std::format("this is frame {}, not {}", frame, frame_);
      }
    }
    return std::nullopt;
  }

  // Not an exact error: rounding decides to which side a symmetric scene breaks its symmetry.
  std::optional<std::string> diagnose_flip() {
    if (matches_frame(flip_vertical(image_), frame_)) return "upside down";
    if (matches_frame(flip_horizontal(image_), frame_)) return "mirrored left to right";
    return std::nullopt;
  }

  // Succeeds if rounding can explain the image. The error is empty if all runs agree.
  std::expected<void, std::string> check_against_ensemble() {
    std::string error;
    if (!case_.get_simulation().has_bodies()) return std::unexpected(error);
    for (const QuadDiagonal diagonal : quad_diagonals) {
      const RenderVariant variant = make_variant(frame_, diagonal);
      const auto cached_model = case_.get_model(variant);
      const std::optional<EnsembleModel>& model = *cached_model;
      if (!model) continue;
      const ImageComparison comparison = compare_images(
          *case_.get_image(variant), image_, tolerance_, model->make_agreement_mask(image_.size));
      const std::optional<std::string> reason =
          comparison.failure_message
              ? "where all correct runs agree, " + *comparison.failure_message
              : model->find_implausibility(image_);
      if (!reason) return {};
      if (error.empty()) error = *reason;
    }
    return std::unexpected(error);
  }

  std::string diagnose_probable_error(const Image& expected) {
    const Rgba8 background = get_clear_color(case_.get_test_case().scene);
    const double silhouette_iou = compute_silhouette_iou(expected, image_, background);
    if (silhouette_iou < 0.9 && find_dominant_color(image_) != find_dominant_color(expected)) {
      return "the background color differs";
    }
    if (silhouette_iou >= 0.97) return "same silhouette, different shading";
    if (compute_silhouette_iou(*case_.get_image(make_variant(0)), image_, background) >= 0.97) {
      return "nothing moved: the silhouette is frame 0's";
    }
    return std::format("the silhouettes overlap by {:.0f}%", 100 * silhouette_iou);
  }

  bool is_resized() const { return image_.size != reference_.size; }
  RenderVariant make_variant(int frame, QuadDiagonal diagonal = QuadDiagonal::b_to_d,
                             int run_index = 0) const {
    return {frame, image_.size.x, image_.size.y, diagonal, run_index};
  }
  bool matches_frame(const Image& image, int frame) {
    return std::ranges::any_of(quad_diagonals, [&](QuadDiagonal diagonal) {
      return case_.matches_variant(image, make_variant(frame, diagonal));
    });
  }
  FrameResult make_result(const Image& expected, const ImageComparison& comparison) const {
    return make_frame_result(format_frame_label(frame_), expected, image_, comparison, tolerance_,
                             report_);
  }

  const Image& image_;
  ExpectedCase& case_;
  int frame_;
  HtmlReport* report_;
  const Image& reference_;
  const Tolerance& tolerance_;
};

}  // namespace

FrameResult grade_image(std::string_view png, ExpectedCase& expected_case, int frame,
                        HtmlReport* report) {
  std::unique_lock lock(expected_case.get_context().large_image_mutex, std::defer_lock);
  Image image;
  try {
    const ivec2 size = read_png_size(png);
    check_gradable_size(size, expected_case.get_reference(frame).size);
    if (int64_t{size.x} * size.y > max_concurrent_pixel_count) lock.lock();
    image = decode_png(png);
  } catch (const UnlocatedInputError& error) {
    return {.label = format_frame_label(frame), .message = error.what()};
  }
  return ImageGrader(image, expected_case, frame, report).grade();
}

}  // namespace animate
