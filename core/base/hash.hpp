#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace animate {

template <class T>
std::string_view as_byte_string(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

// XXH3 (64 bits, not cryptographic): stable across platforms and releases. To hash a sequence, pass
// each result as the next `seed`.
uint64_t hash_bytes(std::string_view bytes, uint64_t seed = 0);

}  // namespace animate
