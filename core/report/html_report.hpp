#pragma once

#include <mutex>
#include <set>

#include "core/base/files.hpp"
#include "core/report/results.hpp"

namespace animate {

// Writes a static HTML report directory. Adding images is thread-safe; each distinct image is
// written once, immediately.
class HtmlReport {
 public:
  explicit HtmlReport(Path directory) : directory_(std::move(directory)) {}

  Path get_index_path() const { return directory_ / "index.html"; }

  // Throws InputError if index.html exists and is not a generated report.
  void check_index_overwritable() const;

  // Replaces an earlier run's index.html with one that reports an unfinished run.
  void invalidate_index() const;

  // Either image may be null.
  ReportImagePaths add_comparison(const Image* expected, const Image* actual,
                                  int max_channel_difference);

  // Writes index.html, and removes generated images that it does not reference.
  void write_index(std::string_view title, std::span<const CaseResult> results,
                   std::span<const std::string> warnings);

 private:
  std::string add_image(const Image& image);

  Path directory_;
  std::mutex mutex_;
  std::set<std::string> image_paths_;
};

}  // namespace animate
