#include "core/pipeline/video.hpp"

#include <algorithm>
#include <system_error>

#include "core/base/error.hpp"
#include "core/base/hash.hpp"
#include "core/base/parallel.hpp"
#include "core/base/simd.hpp"
#include "core/base/strings.hpp"

namespace animate {
namespace {

bool is_gif_file(const Path& file) {
  return get_lowercase_extension(file) == ".gif";
}

// ffmpeg guesses whether the rows of a raw pal8 frame are padded, unless they are aligned anyway.
int get_indexed_row_size(int width) {
  return static_cast<int>(round_up(width, 16));
}

std::string build_encoder_options(std::string_view extension, const VideoFormat& format) {
  if (extension == ".gif") {
    // Players slow a GIF of over 50 frames per second down, so frames are dropped instead.
    return std::format("-vf {}crop={}:{}:0:0 -pix_fmt pal8 -f gif",
                       format.fps > 50 ? "fps=50:eof_action=pass," : "", format.size.x,
                       format.size.y);
  }
  // ffmpeg 7.1 and later take the tags from the frames, which setparams sets; earlier releases take
  // them from the options.
  const std::string_view color_options =
      "scale=out_color_matrix=bt709,"
      "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1 "
      "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1";
  if (extension == ".webm") {
    return std::format(
        "-vf {} -c:v libvpx-vp9 -deadline realtime -cpu-used 8 -row-mt 1 -crf 24 -b:v 0 -pix_fmt "
        "{} -f webm",
        color_options, format.is_transparent ? "yuva420p" : "yuv420p");
  }
  // Players require 4:2:0, which H.264 has only for even sizes: the last row or column is repeated.
  const ivec2 padding_size = format.size % 2;
  const std::string padding =
      padding_size == ivec2(0) ? ""
                               : std::format("pad=iw+{0}:ih+{1},fillborders=right={0}:bottom={1},",
                                             padding_size.x, padding_size.y);
  return std::format(
      "-vf {}{} -c:v libx264 -preset superfast -crf 18 -pix_fmt yuv420p -movflags +faststart -f "
      "mp4",
      padding, color_options);
}

std::vector<std::string> build_ffmpeg_arguments(const Path& file, const Path& temporary,
                                                const VideoFormat& format) {
  const bool is_indexed = is_gif_file(file);
  // Without -xerror, ffmpeg exits with 0 when it cannot write the end of the file.
  const std::string options = std::format(
      "ffmpeg -nostdin -xerror -loglevel error -f rawvideo -pixel_format {} -video_size {}x{} "
      "-framerate {:.6g} -i pipe:0 -threads {} {} -y",
      is_indexed ? "pal8" : "rgba",
      is_indexed ? get_indexed_row_size(format.size.x) : format.size.x, format.size.y, format.fps,
      get_thread_count(), build_encoder_options(get_lowercase_extension(file), format));
  const std::vector<std::string_view> tokens = split_string(options, ' ');
  std::vector<std::string> arguments(tokens.begin(), tokens.end());
  // The prefix keeps a colon or a leading dash in the name from being parsed as a protocol or an
  // option.
  arguments.push_back("file:" + temporary.string());
  return arguments;
}

// `pixel` has straight alpha. The result is opaque.
Rgba8 composite_over_background(Rgba8 pixel, Rgba8 background) {
  const int alpha = pixel.a;
  return {(ivec3(pixel) * alpha + ivec3(background) * (255 - alpha) + 127) / 255, 255};
}

[[noreturn]] void throw_ffmpeg_error(const Path& file, std::string_view cause) {
  throw EnvironmentError(std::format("cannot write {}: ffmpeg {}", file.string(), cause));
}

ChildProcess start_ffmpeg(const Path& file, const Path& temporary, const VideoFormat& format) {
  ensure_directory(file.parent_path());
  try {
    return ChildProcess(build_ffmpeg_arguments(file, temporary, format));
  } catch (const std::system_error& error) {
    throw_ffmpeg_error(file,
                       std::format("did not start ({}); install the package ffmpeg", error.what()));
  }
}

}  // namespace

VideoWriter::VideoWriter(const Path& file, const VideoFormat& format)
    : file_(file),
      format_(format),
      file_writer_(file),
      ffmpeg_(start_ffmpeg(file, file_writer_.get_temporary_path(), format)) {}

// One palette per frame, as a global palette would hold every frame in memory.
std::string VideoWriter::encode_indexed_frame(std::span<const Rgba8> pixels) {
  IndexedImage image = quantize_colors(pixels);
  // If a frame has the first palette, ffmpeg omits the indices that equal the previous frame's,
  // even if that frame had another palette. An invisible change keeps the first from recurring.
  if (!first_palette_) first_palette_ = image.palette;
  has_palette_changed_ = has_palette_changed_ || image.palette != first_palette_;
  if (has_palette_changed_) image.palette[IndexedImage::transparent_index].r = 1;

  const size_t width = format_.size.x;
  const size_t row_size = get_indexed_row_size(format_.size.x);
  std::string frame;
  frame.reserve(row_size * format_.size.y + sizeof image.palette);
  for (size_t offset = 0; offset < image.indices.size(); offset += width) {
    frame += as_byte_string<uint8_t>(image.indices).substr(offset, width);
    frame.append(row_size - width, '\0');
  }
  for (Rgba8& color : image.palette) std::swap(color.r, color.b);  // little-endian ARGB
  frame += as_byte_string<Rgba8>(image.palette);
  return frame;
}

void VideoWriter::write_frame(const Image& image) {
  std::span<const Rgba8> pixels = image.pixels;
  const bool is_gif = is_gif_file(file_);
  // WebM stores every alpha value, GIF only 0 and 255, and MP4 only 255.
  if (format_.is_transparent && get_lowercase_extension(file_) != ".webm") {
    composited_pixels_.resize(pixels.size());
    std::ranges::transform(pixels, composited_pixels_.begin(), [&](Rgba8 pixel) {
      const bool is_stored = pixel.a == 255 || (pixel.a == 0 && is_gif);
      return is_stored ? pixel : composite_over_background(pixel, format_.background);
    });
    pixels = composited_pixels_;
  }
  const std::string indexed_frame = is_gif ? encode_indexed_frame(pixels) : "";
  if (!ffmpeg_.write_input(is_gif ? indexed_frame : as_byte_string(pixels))) {
    throw_ffmpeg_error(file_, ffmpeg_.wait_for_exit().error_or("stopped reading frames"));
  }
}

void VideoWriter::commit_file() {
  if (const auto status = ffmpeg_.wait_for_exit(); !status) {
    throw_ffmpeg_error(file_, status.error());
  }
  std::error_code error;
  if (std::filesystem::file_size(file_writer_.get_temporary_path(), error) == 0 || error) {
    throw_ffmpeg_error(file_, "exited with status 0, but wrote no output");
  }
  file_writer_.commit();
}

}  // namespace animate
