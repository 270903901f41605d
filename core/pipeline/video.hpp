#pragma once

#include <optional>
#include <vector>

#include "core/base/files.hpp"
#include "core/image/image.hpp"
#include "core/image/quantize.hpp"
#include "core/pipeline/child_process.hpp"

namespace animate {

struct VideoFormat {
  ivec2 size{0};
  double fps = 30;
  bool is_transparent = false;
  Rgba8 background{0};  // under the alpha values that the container cannot store
};

// Streams frames to the user's ffmpeg. The file appears only on commit_file(). All
// failures throw EnvironmentError. The program must ignore SIGPIPE.
class VideoWriter {
 public:
  VideoWriter(const Path& file, const VideoFormat& format);

  void write_frame(const Image& image);
  void commit_file();

 private:
  // Returns a raw pal8 frame: the rows of indices, and then the palette.
  std::string encode_indexed_frame(std::span<const Rgba8> pixels);

  Path file_;
  VideoFormat format_;
  AtomicFileWriter file_writer_;
  ChildProcess ffmpeg_;  // destroyed first, so that it cannot recreate the file
  std::vector<Rgba8> composited_pixels_;
  std::optional<IndexedImage::Palette> first_palette_;
  bool has_palette_changed_ = false;
};

}  // namespace animate
