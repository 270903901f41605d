#include "core/image/decode_png_kernel.hpp"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <functional>
#include <memory>

#include "core/image/pixel_kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/image/decode_png_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/base/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animate::HWY_NAMESPACE {

using PngByteTag = hn::CappedTag<uint8_t, 4>;
using PngWordTag = hn::CappedTag<int16_t, 4>;
using PngPixel = hn::Vec<PngWordTag>;

// For filters that depend on the left pixel, so that a vector holds the channels of one pixel.
template <class Predictor>
HWY_INLINE void add_predictions(std::span<Rgba8> row, const Rgba8* upper_row,
                                const Predictor& predict) {
  const PngByteTag byte_tag;
  const PngWordTag word_tag;
  PngPixel left = hn::Zero(word_tag);
  PngPixel upper_left = left;
  for (Rgba8& pixel : row) {
    const PngPixel up = hn::PromoteTo(word_tag, hn::LoadU(byte_tag, &upper_row++->r));
    const PngPixel residual = hn::PromoteTo(word_tag, hn::LoadU(byte_tag, &pixel.r));
    left = hn::And(hn::Add(residual, predict(left, up, upper_left)), hn::Set(word_tag, 0xFF));
    upper_left = up;
    hn::StoreU(hn::DemoteTo(byte_tag, left), byte_tag, &pixel.r);
  }
}

// Filters treat each channel separately, so they can be reversed after the expansion to RGBA.
bool unfilter_png_row(int filter, std::span<Rgba8> row, const Rgba8* upper_row, bool is_opaque) {
  enum Filter { none, sub, up, average, paeth };
  auto* const bytes = reinterpret_cast<uint8_t*>(row.data());
  switch (filter) {
    case none:
      return true;
    case sub: {
      const PngByteTag byte_tag;
      auto left = hn::Zero(byte_tag);
      for (Rgba8& pixel : row) {
        left = hn::Add(left, hn::LoadU(byte_tag, &pixel.r));
        hn::StoreU(left, byte_tag, &pixel.r);
      }
      break;
    }
    case up:
      std::transform(bytes, bytes + row.size_bytes(), reinterpret_cast<const uint8_t*>(upper_row),
                     bytes, std::plus());
      break;
    case average:
      add_predictions(row, upper_row, [](PngPixel a, PngPixel b, PngPixel /*c*/) HWY_ATTR {
        return hn::ShiftRight<1>(hn::Add(a, b));
      });
      break;
    case paeth:
      // The neighbor that is nearest to a + b - c, found with a short dependency chain from a.
      add_predictions(row, upper_row, [](PngPixel a, PngPixel b, PngPixel c) HWY_ATTR {
        const PngPixel threshold = hn::Sub(hn::Sub(hn::Add(c, hn::Add(c, c)), b), a);
        const PngPixel low = hn::Min(a, b);
        const PngPixel high = hn::Max(a, b);
        return hn::IfThenElse(hn::Gt(threshold, low),
                              hn::IfThenElse(hn::Gt(high, threshold), c, low), high);
      });
      break;
    default:
      return false;
  }
  if (is_opaque) {
    for (size_t i = 0; i < row.size_bytes(); i += 4) {
      uint32_t pixel = 0;
      std::memcpy(&pixel, bytes + i, 4);
      pixel |= std::bit_cast<uint32_t>(std::array<uint8_t, 4>{0, 0, 0, 255});
      std::memcpy(bytes + i, &pixel, 4);
    }
  }
  return true;
}

}  // namespace animate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animate {

HWY_EXPORT(unfilter_png_row);

namespace {

// Inflates the zlib stream of a PNG file's consecutive IDAT chunks.
class IdatStream {
 public:
  explicit IdatStream(std::string_view file) : remaining_(file.substr(signature_size)) {
    isal_inflate_init(state_.get());
    state_->crc_flag = ISAL_ZLIB;
  }

  // Returns whether the stream filled `output`.
  bool read_bytes(std::span<uint8_t> output) {
    state_->next_out = output.data();
    state_->avail_out = output.size();
    while (state_->avail_out > 0 && !is_finished()) {
      if (isal_inflate(state_.get()) != ISAL_DECOMP_OK) {
        has_error_ = true;
        return false;
      }
      if (state_->avail_out > 0 && !is_finished() && (state_->avail_in > 0 || !load_next_chunk())) {
        return false;
      }
    }
    return state_->avail_out == 0;
  }

  // Returns whether the stream ends here, with the correct checksum.
  bool read_end() {
    uint8_t excess = 0;
    return !read_bytes({&excess, 1}) && is_finished() && !has_error_;
  }

 private:
  static constexpr size_t signature_size = 8;
  static constexpr size_t chunk_overhead = 12;  // length, type and CRC

  bool is_finished() const { return state_->block_state == ISAL_BLOCK_FINISH; }

  static uint32_t read_big_endian(std::string_view bytes) {
    uint32_t value = 0;
    for (const unsigned char byte : bytes.substr(0, 4)) value = value << 8 | byte;
    return value;
  }

  bool load_next_chunk() {
    while (remaining_.size() >= chunk_overhead) {
      const size_t length = read_big_endian(remaining_);
      if (length > remaining_.size() - chunk_overhead) return false;
      const std::string_view chunk = remaining_.substr(4);
      remaining_.remove_prefix(length + chunk_overhead);
      if (!chunk.starts_with("IDAT")) {
        if (has_started_) return false;
        continue;
      }
      has_started_ = true;
      const auto* data = reinterpret_cast<const uint8_t*>(chunk.data());
      state_->next_in = const_cast<uint8_t*>(data + 4);
      state_->avail_in = length;
      return crc32_gzip_refl(0, data, 4 + length) == read_big_endian(chunk.substr(4 + length));
    }
    return false;
  }

  std::unique_ptr<inflate_state> state_ = std::make_unique_for_overwrite<inflate_state>();
  std::string_view remaining_;
  bool has_started_ = false;
  bool has_error_ = false;
};

}  // namespace

bool try_decode_png_pixels(std::string_view bytes, int channel_count, Image& image) {
  // A band fits in the L2 cache, and amortizes the copy of the deflate window on each call.
  constexpr size_t max_band_size = 384 << 10;
  const size_t width = image.size.x;
  const size_t stride = 1 + width * channel_count;
  const int band_height = std::min<int>(image.size.y, std::max<size_t>(1, max_band_size / stride));
  const auto band = std::make_unique_for_overwrite<uint8_t[]>(band_height * stride);
  const std::vector zero_row(width, Rgba8(0));
  IdatStream stream(bytes);
  for (int y = 0; y < image.size.y; ++y) {
    if (y % band_height == 0 &&
        !stream.read_bytes({band.get(), std::min(band_height, image.size.y - y) * stride})) {
      return false;
    }
    const uint8_t* scanline = &band[y % band_height * stride];
    const std::span row(image.get_row(y), width);
    if (channel_count == 4) {
      std::memcpy(&row[0].r, scanline + 1, row.size_bytes());
    } else {
      expand_to_rgba(scanline + 1, channel_count, row);
    }
    const Rgba8* upper_row = y == 0 ? zero_row.data() : image.get_row(y - 1);
    if (!HWY_DYNAMIC_DISPATCH(unfilter_png_row)(*scanline, row, upper_row, channel_count < 4)) {
      return false;
    }
  }
  return stream.read_end();
}

}  // namespace animate
#endif
