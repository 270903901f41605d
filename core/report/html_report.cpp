#include "core/report/html_report.hpp"

#include "core/base/error.hpp"
#include "core/base/hash.hpp"
#include "core/image/encode.hpp"
#include "core/report/earlier_output.hpp"
#include "core/report/result_formats.hpp"

namespace animate {
namespace {

constexpr char page_html[] = {
#embed "core/report/viewer/page.html" suffix(, 0)
};
constexpr char style_css[] = {
#embed "core/report/viewer/style.css" suffix(, 0)
};
constexpr char viewer_js[] = {
#embed "core/report/viewer/viewer.js" suffix(, 0)
};

constexpr std::string_view image_directory = "pictures";
constexpr std::string_view image_prefix = "animate-";

// Only "<" can start markup inside a script element, so replace it with its JSON escape.
std::string escape_for_script_element(std::string_view json) {
  std::string escaped;
  for (const char character : json) character == '<' ? escaped += "\\u003c" : escaped += character;
  return escaped;
}

bool is_generated_index(const Path& file) {
  return read_file(file).contains("<title>animate report</title>");
}

std::string format_index(std::string_view title, std::span<const CaseResult> results,
                         std::span<const std::string> warnings) {
  const JsonOutput data{{"title", title},
                        {"notices", std::vector(warnings.begin(), warnings.end())},
                        {"cases", convert_results_to_json(results)}};
  return std::format(std::dynamic_format(page_html), style_css,
                     escape_for_script_element(serialize_json(data)), viewer_js);
}

}  // namespace

void HtmlReport::invalidate_index() const {
  invalidate_earlier_output(get_index_path(), is_generated_index, [](const CaseResult& result) {
    return format_index("Unfinished run", {&result, 1}, {});
  });
}

void HtmlReport::check_index_overwritable() const {
  if (!path_exists(get_index_path()) || is_generated_index(get_index_path())) return;
  throw InputError(get_index_path(),
                   "this is not an earlier report, so --report will not replace it");
}

std::string HtmlReport::add_image(const Image& image) {
  const uint64_t hash = hash_bytes(as_byte_string<Rgba8>(image.pixels), image.size.x);
  std::string name = std::format("{}/{}{:016x}.png", image_directory, image_prefix, hash);
  std::unique_lock lock(mutex_);
  if (!image_paths_.insert(name).second) return name;
  lock.unlock();
  write_file(directory_ / name, encode_png(image, find_minimal_format(image)));
  return name;
}

ReportImagePaths HtmlReport::add_comparison(const Image* expected, const Image* actual,
                                            int max_channel_difference) {
  ReportImagePaths paths;
  if (expected != nullptr) paths.expected = add_image(*expected);
  if (actual != nullptr) paths.actual = add_image(*actual);
  if (expected != nullptr && actual != nullptr && expected->size == actual->size &&
      paths.expected != paths.actual) {
    paths.heatmap = add_image(make_diff_heatmap(*expected, *actual, max_channel_difference));
  }
  return paths;
}

void HtmlReport::write_index(std::string_view title, std::span<const CaseResult> results,
                             std::span<const std::string> warnings) {
  write_file(get_index_path(), format_index(title, results, warnings));
  if (image_paths_.empty()) return;
  for (const Path& file : list_files(directory_ / image_directory, ".png")) {
    const std::string name = file.filename().string();
    const bool is_generated =
        name.starts_with(image_prefix) && name.size() == image_prefix.size() + 20;
    std::error_code ignored;
    if (is_generated && !image_paths_.contains(std::format("{}/{}", image_directory, name))) {
      std::filesystem::remove(file, ignored);
    }
  }
}

}  // namespace animate
