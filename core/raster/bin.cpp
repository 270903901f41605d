#include "core/raster/bin.hpp"

namespace animate::raster {

Bin& get_thread_bin() {
  thread_local const auto bin = std::make_unique<Bin>();
  return *bin;
}

void position_bin(const ViewportState& viewport, size_t index, Bin& bin) {
  const size_t column_count = viewport.get_bin_counts().x;
  bin.viewport = &viewport;
  bin.origin = ivec2(index % column_count, index / column_count) * viewport.get_bin_size();
  bin.scissor = viewport.scissor.intersect({bin.origin, bin.origin + viewport.get_bin_size()});
}

}  // namespace animate::raster
