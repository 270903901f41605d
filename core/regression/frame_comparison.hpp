#pragma once

#include "core/report/html_report.hpp"

namespace animate {

// `comparison` is the result of compare_images() for these images and `tolerance`.
FrameResult make_frame_result(std::string label, const Image& expected, const Image& actual,
                              const ImageComparison& comparison, const Tolerance& tolerance,
                              HtmlReport* report);

// `report` may be null.
FrameResult compare_with_reference(std::string label, const Image& expected, const Image& actual,
                                   const Tolerance& tolerance, HtmlReport* report);

// Returns the verdict `missing` if `reference` does not exist. Throws InputError if it is
// unreadable.
FrameResult compare_with_reference_file(std::string label, const Path& reference,
                                        const Image& actual, const Tolerance& tolerance,
                                        HtmlReport* report);

std::string format_frame_label(int frame);

}  // namespace animate
