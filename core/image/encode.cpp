#include "core/image/encode.hpp"

#include <isa-l/crc.h>

#include <cstring>
#include <memory>
#include <vector>

#include "core/image/pixel_kernel.hpp"
#include "core/image/row_compressor.hpp"

namespace animate {
namespace {

// Adaptive per-row filter selection would dominate the encoding time.
constexpr int up_filter_type = 2;

// Implements stb_image_write's hooks for one image. stb filters each row and copies it into a
// buffer that it compresses last. Here that copy compresses the row instead, and converts the next
// one to RGB, so every stage finds its input in the L1 cache.
class StbHooks {
 public:
  static inline thread_local StbHooks* current = nullptr;  // the hooks have no context parameter

  StbHooks(const Image& image, PixelFormat format)
      : image_(image),
        row_size_(static_cast<size_t>(format) * image.size.x),
        compressor_(row_size_) {
    if (format == PixelFormat::rgb) rgb_pixels_ = allocate_bytes(row_size_ * image.size.y);
    convert_next_row();
    current = this;
  }
  ~StbHooks() { current = nullptr; }
  StbHooks(const StbHooks&) = delete;
  StbHooks& operator=(const StbHooks&) = delete;

  const void* get_pixels() const {
    return rgb_pixels_ != nullptr ? static_cast<const void*>(rgb_pixels_) : image_.pixels.data();
  }

  // Owns stb's buffers, so that an exception in a hook leaks none.
  uint8_t* allocate_bytes(size_t size) {
    return allocations_.emplace_back(std::make_unique_for_overwrite<uint8_t[]>(size)).get();
  }

  // stb's first copies are those of the filtered rows.
  void copy_bytes(void* target, const void* source, size_t size) {
    if (next_row_index_ == image_.size.y) {
      std::memmove(target, source, size);
      return;
    }
    compressor_.append_row(up_filter_type, {static_cast<const uint8_t*>(source), size});
    ++next_row_index_;
    convert_next_row();
  }

  uint8_t* finish_compression(int& size) {
    stream_ = compressor_.finish_stream();
    size = static_cast<int>(stream_.size());
    return reinterpret_cast<uint8_t*>(stream_.data());
  }

 private:
  void convert_next_row() {
    if (rgb_pixels_ == nullptr || next_row_index_ == image_.size.y) return;
    convert_rgba_to_rgb({image_.get_row(next_row_index_), static_cast<size_t>(image_.size.x)},
                        rgb_pixels_ + next_row_index_ * row_size_);
  }

  const Image& image_;
  size_t row_size_;  // in bytes
  RowCompressor compressor_;
  std::vector<std::unique_ptr<uint8_t[]>> allocations_;
  uint8_t* rgb_pixels_ = nullptr;  // null for RGBA
  int next_row_index_ = 0;
  std::string stream_;
};

unsigned char* compress_for_stb(unsigned char* /*unfilled_rows*/, int /*size*/,
                                int* compressed_size, int /*level*/) {
  return StbHooks::current->finish_compression(*compressed_size);
}

}  // namespace
}  // namespace animate

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#define STBIW_MALLOC(size) (static_cast<void*>(animate::StbHooks::current->allocate_bytes(size)))
#define STBIW_REALLOC(memory, size) nullptr  // only stb's own deflate calls it
#define STBIW_FREE(memory) static_cast<void>(memory)
#define STBIW_MEMMOVE(...) animate::StbHooks::current->copy_bytes(__VA_ARGS__)
#define STBIW_ZLIB_COMPRESS animate::compress_for_stb
#define STBIW_CRC32(data, length) crc32_gzip_refl(0, data, length)
#include <stb_image_write.h>

namespace animate {

PixelFormat find_minimal_format(const Image& image) {
  uint8_t alpha = 255;
  for (const Rgba8 pixel : image.pixels) alpha &= pixel.a;
  return alpha == 255 ? PixelFormat::rgb : PixelFormat::rgba;
}

std::string encode_png(const Image& image, PixelFormat format) {
  [[maybe_unused]] static const int filter_type = stbi_write_force_png_filter = up_filter_type;
  StbHooks hooks(image, format);  // NOLINT(misc-const-correctness): modified through `current`
  std::string png;
  const auto append_bytes = [](void* target, void* bytes, int length) {
    static_cast<std::string*>(target)->append(static_cast<const char*>(bytes), length);
  };
  // It fails only if a hook returns null, and these throw instead.
  stbi_write_png_to_func(append_bytes, &png, image.size.x, image.size.y, static_cast<int>(format),
                         hooks.get_pixels(), 0);
  return png;
}

}  // namespace animate
