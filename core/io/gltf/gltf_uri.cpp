#include "core/io/gltf/gltf_uri.hpp"

#include <array>
#include <charconv>
#include <format>
#include <optional>

#include "core/base/strings.hpp"

namespace animate {
namespace {

// RFC 3986 percent-decoding. A "%" that starts no escape is kept, as exporters write those.
std::string decode_percent_escapes(std::string_view uri) {
  std::string decoded;
  for (size_t offset = 0; offset < uri.size(); ++offset) {
    uint8_t byte = 0;
    const char* digits = uri.data() + offset + 1;
    const bool is_escape = uri[offset] == '%' && offset + 2 < uri.size() &&
                           std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    decoded += is_escape ? static_cast<char>(byte) : uri[offset];
    if (is_escape) offset += 2;
  }
  return decoded;
}

constexpr auto base64_values = [] {
  constexpr std::string_view alphabet =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<int32_t, 256> values{};
  values.fill(-1);
  for (int value = 0; const unsigned char digit : alphabet) values[digit] = value++;
  return values;
}();

// RFC 4648, with optional padding. Skips whitespace. Returns the size of the output, which has room
// for 3 bytes per 4 characters, or nothing if `text` has any other character.
std::optional<size_t> decode_base64(std::string_view text, char* output) {
  const auto get_value = [&](size_t offset) {
    return base64_values[static_cast<unsigned char>(text[offset])];
  };
  size_t size = 0;
  uint32_t bits = 0;
  int bit_count = 0;
  for (size_t offset = 0; offset < text.size(); ++offset) {
    for (; bit_count == 0 && offset + 4 < text.size(); offset += 4) {
      const int32_t group = get_value(offset) << 18 | get_value(offset + 1) << 12 |
                            get_value(offset + 2) << 6 | get_value(offset + 3);
      if (group < 0) break;
      for (const int shift : {16, 8, 0}) output[size++] = static_cast<char>(group >> shift);
    }
    if (const int32_t value = get_value(offset); value >= 0) {
      bits = bits << 6 | value;
      bit_count += 6;
      if (bit_count >= 8) output[size++] = static_cast<char>(bits >> (bit_count -= 8));
    } else if (text[offset] == '=' && bit_count > 0) {
      bit_count -= 2;
    } else if (!std::string_view(" \t\n\v\f\r").contains(text[offset])) {
      return std::nullopt;
    }
  }
  return size;
}

}  // namespace

bool is_data_uri(const JsonValue& uri) {
  return to_lowercase(uri.as_string().substr(0, 5)) == "data:";
}

std::string decode_data_uri(const JsonValue& uri) {
  const std::string_view text = uri.as_string();
  const size_t comma = text.find(',');
  if (comma == std::string_view::npos || !text.substr(0, comma).ends_with(";base64")) {
    uri.throw_error("the data URI is not base64");
  }
  const std::string_view encoded = text.substr(comma + 1);
  std::string bytes;
  std::optional<size_t> size;
  bytes.resize_and_overwrite(encoded.size() * 3 / 4, [&](char* output, size_t /*capacity*/) {
    size = decode_base64(encoded, output);
    return size.value_or(0);
  });
  if (!size) uri.throw_error("the data URI has a character that is not base64");
  return bytes;
}

std::string read_uri(const JsonValue& uri, LoadContext& context) {
  if (is_data_uri(uri)) return decode_data_uri(uri);
  const std::string_view text = uri.as_string();
  constexpr size_t max_uri_length = 1024;
  if (text.size() > max_uri_length) {
    uri.throw_error(
        std::format("\"{:.40}...\" is neither a data URI nor a path of at most {} bytes", text,
                    max_uri_length));
  }
  if (text.contains("://")) {
    uri.throw_error(std::format("{} is not a local file, and nothing is ever fetched", text));
  }
  return uri.with_error_location([&] {
    return context.read_bytes(resolve_relative_path(uri.file(), decode_percent_escapes(text)));
  });
}

}  // namespace animate
