#pragma once

#include <bit>
#include <format>
#include <string>

namespace animate {

static_assert(std::endian::native == std::endian::little);

// The header of NumPy's format 1.0 is padded to this size, which keeps the data aligned.
inline constexpr size_t npy_header_size = 128;

// `type` is a NumPy type code such as "f4". `shape` is a tuple of at least two dimensions.
template <class Shape>
std::string format_npy_header(std::string_view type, const Shape& shape) {
  constexpr std::string_view magic_and_length("\x93NUMPY\x01\x00\x76\x00", 10);
  const std::string fields =
      std::format("{{'descr': '<{}', 'fortran_order': False, 'shape': {}, }}", type, shape);
  return std::format(std::dynamic_format("{}{:<{}}\n"), magic_and_length, fields,
                     npy_header_size - magic_and_length.size() - 1);
}

}  // namespace animate
