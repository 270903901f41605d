#include "core/io/gltf/gltf_meshopt.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/base/shared_library.hpp"
#include "core/io/gltf/gltf_file.hpp"
#include "core/io/json/json_values.hpp"

namespace animate {
namespace {

enum class MeshoptMode : uint8_t { attributes, triangles, indices };
enum class MeshoptFilter : uint8_t { none, octahedral, quaternion, exponential, color };

// Debian has no static meshoptimizer, so it is loaded on first use instead of at start-up.
template <class Function>
Function* load_meshopt_function(const char* name) {
  return load_library_function<Function>(ANIMATE_MESHOPTIMIZER_SONAME, name);
}

// Converts YCoCg to RGB. The highest set bit of alpha gives the bit depth of all four components.
// meshoptimizer has this filter only from version 0.25.
template <class Component>
void decode_color_filter(std::string& bytes) {
  using Signed = std::make_signed_t<Component>;
  constexpr float max_output = std::numeric_limits<Component>::max();
  std::array<Component, 4> color{};
  for (size_t offset = 0; offset < bytes.size(); offset += sizeof color) {
    std::memcpy(color.data(), &bytes[offset], sizeof color);
    const int max_input = std::max((1 << std::bit_width(color[3])) - 1, 1);
    const int luma = color[0];
    const int orange = static_cast<Signed>(color[1]);  // NOLINT(bugprone-signed-char-misuse)
    const int green = static_cast<Signed>(color[2]);   // NOLINT(bugprone-signed-char-misuse)
    const std::array rgba{luma + orange - green, luma + green, luma - orange - green,
                          ((color[3] << 1) & max_input) | (color[3] & 1)};
    const float scale = max_output / static_cast<float>(max_input);
    std::ranges::transform(rgba, color.begin(), [&](int value) {
      return static_cast<Component>(
          std::clamp(static_cast<float>(value) * scale + 0.5F, 0.F, max_output));
    });
    std::memcpy(&bytes[offset], color.data(), sizeof color);
  }
}

void apply_meshopt_filter(MeshoptFilter filter, size_t stride, std::string& bytes) {
  if (filter == MeshoptFilter::none) return;
  if (filter == MeshoptFilter::color) {
    return stride == 4 ? decode_color_filter<uint8_t>(bytes) : decode_color_filter<uint16_t>(bytes);
  }
  constexpr std::array names{"meshopt_decodeFilterOct", "meshopt_decodeFilterQuat",
                             "meshopt_decodeFilterExp"};
  load_meshopt_function<decltype(meshopt_decodeFilterOct)>(names[std::to_underlying(filter) - 1])(
      bytes.data(), bytes.size() / stride, stride);
}

// The library asserts these preconditions.
bool is_valid_meshopt_stride(MeshoptMode mode, MeshoptFilter filter, size_t stride) {
  if (mode != MeshoptMode::attributes) {
    return filter == MeshoptFilter::none && (stride == 2 || stride == 4);
  }
  if (filter == MeshoptFilter::quaternion) return stride == 8;
  const bool has_four_components =
      filter == MeshoptFilter::octahedral || filter == MeshoptFilter::color;
  return stride % 4 == 0 && stride <= (has_four_components ? 8 : 256);
}

}  // namespace

JsonValue find_meshopt_extension(const JsonValue& view) {
  const JsonValue extensions = view["extensions"];
  const JsonValue extension = extensions["KHR_meshopt_compression"];
  return extension ? extension : extensions["EXT_meshopt_compression"];
}

std::expected<std::string, std::string> decode_meshopt_view(const JsonValue& view,
                                                            std::string_view bytes) {
  constexpr std::array<std::string_view, 3> mode_names{"ATTRIBUTES", "TRIANGLES", "INDICES"};
  constexpr std::array<std::string_view, 5> filter_names{"NONE", "OCTAHEDRAL", "QUATERNION",
                                                         "EXPONENTIAL", "COLOR"};
  const JsonValue extension = find_meshopt_extension(view);
  const size_t mode_index = read_choice(extension.get_required_member("mode"), mode_names, 0);
  const size_t filter_index = read_choice(extension["filter"], filter_names, 0);
  const auto mode = static_cast<MeshoptMode>(mode_index);
  const auto filter = static_cast<MeshoptFilter>(filter_index);
  const size_t stride = extension.get_required_member("byteStride").as_int(1, 0);
  const size_t count = extension.get_required_member("count").as_int(1, 0);
  if (!is_valid_meshopt_stride(mode, filter, stride)) {
    extension.throw_error(std::format("byteStride {} is not allowed with mode {} and filter {}",
                                      stride, mode_names[mode_index], filter_names[filter_index]));
  }
  if (mode == MeshoptMode::triangles && count % 3 != 0) {
    extension["count"].throw_error("must be a multiple of 3 with mode TRIANGLES");
  }
  if (count * stride > read_byte_count(view["byteLength"])) {
    extension.throw_error("count times byteStride exceeds the buffer view's byteLength");
  }

  constexpr std::array function_names{"meshopt_decodeVertexBuffer", "meshopt_decodeIndexBuffer",
                                      "meshopt_decodeIndexSequence"};
  const auto decode =
      load_meshopt_function<decltype(meshopt_decodeVertexBuffer)>(function_names[mode_index]);
  const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
  int status = 0;
  std::string decoded;
  // The memory is left uninitialized, so a count that the data does not support touches no pages.
  decoded.resize_and_overwrite(count * stride, [&](char* output, size_t size) {
    status = decode(output, count, stride, data, bytes.size());
    return status == 0 ? size : 0;
  });
  if (status == 0) {
    apply_meshopt_filter(filter, stride, decoded);
    return decoded;
  }
  // The first byte holds the codec in its high nibble, and the version in its low nibble.
  constexpr std::array codec_ids{0xA, 0xE, 0xD};
  constexpr std::array max_supported_versions{0, 1, 1};  // in meshoptimizer 0.18
  if (bytes.empty() || data[0] >> 4 != codec_ids[mode_index]) {
    extension.throw_error("not valid meshopt data: its header does not match the mode");
  }
  if (const int version = data[0] & 15; version > max_supported_versions[mode_index]) {
    return std::unexpected(
        std::format("version {} of the meshopt {} codec", version, mode_names[mode_index]));
  }
  extension.throw_error("not valid meshopt data: it is truncated or corrupt");
}

}  // namespace animate
