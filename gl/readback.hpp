#pragma once

#include "gl/attachments.hpp"
#include "gl/tile_task.hpp"

namespace animate::gl {

// Copies the samples of the tile's scissor from each color attachment in turn, and blocks until
// they are rendered.
void read_samples(const TileTask& task, std::vector<std::byte>& samples);

// The same copy through a pixel buffer object, while the context continues with other work.
class AsyncReadback {
 public:
  void begin_readback(const TileTask& task);
  // Any thread may read the samples, until unmap_pixels().
  const std::byte* map_pixels();
  void unmap_pixels();

 private:
  BufferHandle buffer_;
  GLsizeiptr capacity_ = 0;
  GLsizeiptr byte_count_ = 0;
};

// Converts the samples that were read to the tile's pixels. It needs no context.
void resolve_tile(const TileTask& task, const std::byte* samples, RenderTargets& targets);

}  // namespace animate::gl
