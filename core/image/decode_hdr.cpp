#include "core/image/decode_hdr.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <span>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/image/image.hpp"

// stb_image is not used here: it does not report truncated scanlines, and may loop forever on them.

namespace animate {
namespace {

[[noreturn]] void throw_hdr_error(std::string_view cause) {
  throw UnlocatedInputError(std::format("not a valid Radiance HDR image: {}", cause));
}

std::string_view consume_hdr_line(std::string_view& bytes) {
  const size_t end = bytes.find('\n');
  if (end == std::string_view::npos) throw_hdr_error("the header is truncated");
  const std::string_view line = bytes.substr(0, end);
  bytes.remove_prefix(end + 1);
  return line.substr(0, line.find_last_not_of(" \t\r") + 1);
}

// Half of the resolution string, such as "-Y 512".
struct HdrAxis {
  int dimension = 0;         // 0 for x, 1 for y
  bool is_reversed = false;  // relative to left-to-right, top-to-bottom order
  uint32_t length = 0;
};

HdrAxis consume_hdr_axis(std::string_view& line) {
  constexpr std::array<std::string_view, 4> labels{"+X", "-X", "-Y", "+Y"};
  const auto skip_spaces = [&] {
    line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
  };
  skip_spaces();
  const auto index = std::ranges::find(labels, line.substr(0, 2)) - labels.begin();
  HdrAxis axis{.dimension = static_cast<int>(index / 2), .is_reversed = index % 2 == 1};
  if (index < std::ssize(labels)) {
    line.remove_prefix(2);
    skip_spaces();
    line.remove_prefix(std::from_chars(line.data(), line.data() + line.size(), axis.length).ptr -
                       line.data());
  }
  if (axis.length == 0) throw_hdr_error("expected a resolution string such as \"-Y 512 +X 1024\"");
  return axis;
}

// Returns the axis across the scanlines, then the axis along them. Like other renderers, this
// ignores EXPOSURE and PRIMARIES.
std::array<HdrAxis, 2> consume_hdr_header(std::string_view& bytes) {
  if (!bytes.starts_with("#?")) throw_hdr_error("it does not start with \"#?RADIANCE\"");
  for (std::string_view line; !(line = consume_hdr_line(bytes)).empty();) {
    if (line.starts_with("FORMAT=") && !line.ends_with("32-bit_rle_rgbe")) {
      throw_hdr_error("only FORMAT=32-bit_rle_rgbe is supported");
    }
  }
  std::string_view resolution = consume_hdr_line(bytes);
  const std::array axes{consume_hdr_axis(resolution), consume_hdr_axis(resolution)};
  if (axes[0].dimension == axes[1].dimension) {
    throw_hdr_error("the resolution string names one axis twice");
  }
  return axes;
}

// Decodes scanlines to four planes of `length` bytes: red, green, blue and exponent.
class HdrScanlineReader {
 public:
  HdrScanlineReader(std::string_view bytes, size_t length)
      : bytes_(bytes), length_(length), planes_(4 * length) {}

  std::string_view get_remaining_bytes() const { return bytes_; }

  std::span<const uint8_t> read_scanline() {
    const bool is_planar = length_ >= 8 && bytes_.size() >= 4 && bytes_.starts_with("\2\2") &&
                           static_cast<uint8_t>(bytes_[2]) < 128;
    if (!is_planar) {
      read_interleaved_pixels();
      return planes_;
    }
    const uint8_t* marker = consume_bytes(4);
    if (size_t{marker[2]} * 256 + marker[3] != length_) {
      throw_hdr_error("a scanline's length differs from the resolution string's");
    }
    for (size_t channel = 0; channel < 4; ++channel) read_plane(&planes_[channel * length_]);
    return planes_;
  }

 private:
  const uint8_t* consume_bytes(size_t count) {
    if (count > bytes_.size()) throw_hdr_error("the pixel data is truncated");
    const auto* first = reinterpret_cast<const uint8_t*>(bytes_.data());
    bytes_.remove_prefix(count);
    return first;
  }

  void check_run_length(size_t run_length, size_t x) const {
    if (run_length == 0 || run_length > length_ - x) {
      throw_hdr_error("a run is empty or extends past the end of its scanline");
    }
  }

  void read_plane(uint8_t* plane) {
    for (size_t x = 0; x < length_;) {
      const size_t code = *consume_bytes(1);
      const size_t run_length = code > 128 ? code - 128 : code;
      check_run_length(run_length, x);
      if (code > 128) {
        std::memset(plane + x, *consume_bytes(1), run_length);
      } else {
        std::memcpy(plane + x, consume_bytes(run_length), run_length);
      }
      x += run_length;
    }
  }

  // The pixel (1, 1, 1, n) repeats the previous one. Consecutive counts are base-256 digits.
  void read_interleaved_pixels() {
    const uint8_t* color = nullptr;
    int shift = 0;
    for (size_t x = 0; x < length_;) {
      const uint8_t* pixel = consume_bytes(4);
      size_t run_length = 1;
      if (color != nullptr && pixel[0] == 1 && pixel[1] == 1 && pixel[2] == 1) {
        run_length = size_t{pixel[3]} << shift;
        if (run_length > 0 || shift > 0) check_run_length(run_length, x);
        shift += 8;
      } else {
        color = pixel;
        shift = 0;
      }
      for (size_t channel = 0; channel < 4; ++channel) {
        std::fill_n(&planes_[channel * length_ + x], run_length, color[channel]);
      }
      x += run_length;
    }
  }

  std::string_view bytes_;
  size_t length_;
  std::vector<uint8_t> planes_;
};

}  // namespace

HdrImage decode_hdr(std::string_view bytes) {
  const auto [major_axis, minor_axis] = consume_hdr_header(bytes);
  std::array<double, 2> size{};
  size[major_axis.dimension] = major_axis.length;
  size[minor_axis.dimension] = minor_axis.length;
  check_image_size(size[0], size[1]);

  // A sequential pass locates and validates the scanlines before the image is allocated.
  const size_t length = minor_axis.length;
  std::vector<std::string_view> scanlines(major_axis.length);
  HdrScanlineReader validator(bytes, length);
  for (std::string_view& scanline : scanlines) {
    scanline = validator.get_remaining_bytes();
    validator.read_scanline();
  }

  std::array<float, 256> scales{};  // by exponent; 0 encodes black
  for (int exponent = 1; exponent < 256; ++exponent) {
    scales[exponent] = std::ldexp(1.F, exponent - 136);
  }
  HdrImage image(ivec2(size[0], size[1]));
  const auto get_texel_offset = [&](const HdrAxis& axis, size_t index) {
    return (axis.is_reversed ? axis.length - 1 - index : index) *
           (axis.dimension == 0 ? 1 : image.size.x);
  };
  parallel_for_range(scanlines.size(), 1 + (1 << 16) / length, [&](size_t begin, size_t end) {
    HdrScanlineReader reader(scanlines[begin], length);
    for (size_t row = begin; row < end; ++row) {
      const std::span planes = reader.read_scanline();
      vec4* texels = &image.texels[get_texel_offset(major_axis, row)];
      for (size_t x = 0; x < length; ++x) {
        texels[get_texel_offset(minor_axis, x)] =
            vec4(planes[x], planes[length + x], planes[2 * length + x], 0) *
            scales[planes[3 * length + x]];
      }
    }
  });
  return image;
}

}  // namespace animate
