#include "core/base/hash.hpp"

#include <xxhash.h>

namespace animate {

uint64_t hash_bytes(std::string_view bytes, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace animate
