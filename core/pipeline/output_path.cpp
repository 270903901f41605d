#include "core/pipeline/output_path.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "core/base/error.hpp"
#include "core/base/strings.hpp"

namespace animate {
namespace {

constexpr auto video_extensions = std::to_array<std::string_view>({".mp4", ".webm", ".gif"});

// The exceptions to the rule of is_file_format_extension().
constexpr auto irregular_format_extensions = std::to_array<std::string_view>(
    {".3dm", ".3ds", ".3gp", ".3mf", ".7z", ".blend", ".jsonl", ".mjpeg", ".parquet", ".pickle"});
constexpr auto directory_suffixes = std::to_array<std::string_view>(
    {".back", ".bak",  ".base", ".copy", ".cpu",  ".dev", ".diff", ".dir",
     ".gpu",  ".left", ".new",  ".old",  ".orig", ".out", ".prev", ".ref",
     ".run",  ".side", ".temp", ".test", ".tmp",  ".top"});

// A format's lowercase extension has 2 to 4 letters and digits and starts with a letter, unlike the
// endings of "v1.2", "run.2027-01-06" and "shot.final". A version such as ".v2" is not one.
bool is_file_format_extension(std::string_view extension) {
  if (std::ranges::contains(irregular_format_extensions, extension)) return true;
  if (extension.size() < 3 || extension.size() > 5) return false;
  const auto is_alphanumeric = [](unsigned char character) { return std::isalnum(character) != 0; };
  const bool is_version = extension[1] == 'v' && parse_integer(extension.substr(2));
  return extension[1] >= 'a' && std::ranges::all_of(extension.substr(1), is_alphanumeric) &&
         !is_version && !std::ranges::contains(directory_suffixes, extension);
}

struct Placeholder {
  size_t start = 0;
  size_t end = 0;
  size_t digit_count = 0;
};

// The last "####" in a name, or else its "%04d".
std::optional<Placeholder> find_placeholder(std::string_view name) {
  if (const size_t last = name.rfind('#'); last != std::string_view::npos) {
    const size_t start = name.find_last_not_of('#', last) + 1;
    return Placeholder{start, last + 1, last + 1 - start};
  }
  const size_t start = name.rfind('%');
  const size_t conversion_index = name.find_first_not_of("0123456789", start + 1);
  if (start == std::string_view::npos || name[conversion_index] != 'd' ||
      conversion_index - start > 3) {
    return std::nullopt;
  }
  const auto digit_count = parse_integer(name.substr(start + 1, conversion_index - start - 1));
  return Placeholder{start, conversion_index + 1, static_cast<size_t>(digit_count.value_or(1))};
}

}  // namespace

std::string format_frame_stem(const Path& scene, int frame) {
  return std::format("{}_{:04}", scene.stem().string(), frame);
}

OutputPathPattern::OutputPathPattern(const Path& path) : directory_(path) {
  if (path.empty()) throw UnlocatedInputError("the path is empty");
  if (path == "-") throw UnlocatedInputError("frames are not written to standard output");
  const std::string extension = is_existing_directory(path) ? "" : get_lowercase_extension(path);
  const bool is_video = std::ranges::contains(video_extensions, extension);
  if (!is_video && extension != ".png") {
    if (is_file_format_extension(extension)) {
      throw UnlocatedInputError(std::format(
          "{} files are not written; use .png, .mp4, .webm or .gif, or end a directory's name with "
          "/{}",
          extension,
          extension == ".npy" || extension == ".obj" ? "; for vertices, add --dump" : ""));
    }
    if (!is_existing_directory(path) && path.filename().string().find("##") != std::string::npos) {
      throw UnlocatedInputError("a pattern must end in .png");
    }
    if (is_existing_directory(path) || !path_exists(path)) return;
    throw UnlocatedInputError(std::format("{} is a file, not a directory", path.string()));
  }
  directory_ = path.parent_path();
  name_ = path.filename().string();
  kind_ = is_video ? Kind::video : Kind::single_image;
  if (const auto placeholder = is_video ? std::nullopt : find_placeholder(name_)) {
    kind_ = Kind::pattern;
    digit_count_ = std::max<size_t>(placeholder->digit_count, 1);
    suffix_ = name_.substr(placeholder->end);
    name_.erase(placeholder->start);
  }
}

Path OutputPathPattern::get_image_path(const Path& scene, int frame) const {
  if (kind_ == Kind::pattern) {
    return directory_ /
           std::format(std::dynamic_format("{}{:0{}}{}"), name_, frame, digit_count_, suffix_);
  }
  return directory_ /
         (kind_ == Kind::single_image ? name_ : format_frame_stem(scene, frame) + ".png");
}

std::optional<int> OutputPathPattern::parse_frame_number(const Path& scene,
                                                         const Path& file) const {
  const std::string name = file.filename().string();
  const size_t start = kind_ == Kind::pattern ? name_.size() : scene.stem().native().size() + 1;
  const size_t suffix_size =
      kind_ == Kind::pattern ? suffix_.size() : std::string_view(".png").size();
  if (name.size() <= start + suffix_size) return std::nullopt;
  int frame = -1;
  std::from_chars(&name[start], &name[name.size() - suffix_size], frame);
  if (frame < 0 || get_image_path(scene, frame).filename() != name) return std::nullopt;
  return frame;
}

Path OutputPathPattern::get_video_path(const std::optional<FramePartition>& part) const {
  const Path name = name_;
  if (!part || part->count == 1) return directory_ / name;
  const size_t digit_count = std::formatted_size("{}", part->count);
  return directory_ / std::format(std::dynamic_format("{}_part{:0{}}of{}{}"), name.stem().string(),
                                  part->number, digit_count, part->count,
                                  name.extension().string());
}

// The same as get_canonical_path(), but caches the last parent directory.
std::string OutputCollisionChecker::get_cached_canonical_path(const Path& file) {
  if (is_existing_symlink(file)) return get_canonical_path(file);
  if (file.parent_path() != cached_directory_) {
    cached_directory_ = file.parent_path();
    cached_canonical_directory_ = get_canonical_path(cached_directory_);
  }
  return cached_canonical_directory_ / file.filename();
}

void OutputCollisionChecker::register_input(const Path& input) {
  inputs_.insert(get_canonical_path(input));
}

void OutputCollisionChecker::register_output(const Path& output, bool can_collide) {
  if (output == "-") {
    throw InputError(output, "this does not mean standard output; use /dev/stdout");
  }
  std::string name = get_cached_canonical_path(output);
  if (inputs_.contains(name)) {
    throw InputError(
        output, "this run reads that file, as an input or a reference, so it will not write it");
  }
  if (outputs_.contains(name)) throw InputError(output, "this run would write that file twice");
  if (can_collide) outputs_.insert(std::move(name));
}

}  // namespace animate
