#include "core/regression/frame_comparison.hpp"

#include <format>

#include "core/image/decode.hpp"

namespace animate {

FrameResult make_frame_result(std::string label, const Image& expected, const Image& actual,
                              const ImageComparison& comparison, const Tolerance& tolerance,
                              HtmlReport* report) {
  return {std::move(label),
          comparison.is_match() ? Verdict::pass : Verdict::fail,
          comparison.failure_message.value_or(""),
          comparison.differing_pixel_count,
          comparison.max_difference,
          comparison.max_difference_position,
          report == nullptr
              ? ReportImagePaths()
              : report->add_comparison(&expected, &actual, tolerance.max_channel_difference)};
}

FrameResult compare_with_reference(std::string label, const Image& expected, const Image& actual,
                                   const Tolerance& tolerance, HtmlReport* report) {
  return make_frame_result(std::move(label), expected, actual,
                           compare_images(expected, actual, tolerance), tolerance, report);
}

FrameResult compare_with_reference_file(std::string label, const Path& reference,
                                        const Image& actual, const Tolerance& tolerance,
                                        HtmlReport* report) {
  if (path_exists(reference)) {
    return compare_with_reference(std::move(label), read_png(reference), actual, tolerance, report);
  }
  return {.label = std::move(label),
          .verdict = Verdict::missing,
          .message = std::format("there is no reference {}", reference.string()),
          .image_paths =
              report == nullptr ? ReportImagePaths() : report->add_comparison(nullptr, &actual, 0)};
}

std::string format_frame_label(int frame) {
  return std::format("frame {}", frame);
}

}  // namespace animate
