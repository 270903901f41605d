#include "core/raster/bin.hpp"

namespace animate::raster {
namespace {

bool is_occluder(const DrawState& draw) {
  return draw.pass == PassKind::opaque && !draw.features.alpha_mode_mask;
}

void remove_hidden_entries(const PrimitiveBatch& batch, Bin& bin, std::vector<BinEntry>& entries) {
  const std::span draws = bin.viewport->draws;
  bin.primitives.clear();
  for (const auto [primitive_index, draw_index] : entries) {
    if (is_occluder(draws[draw_index])) {
      bin.primitives.push_back(&batch.primitives[primitive_index]);
    }
  }
  if (bin.primitives.empty()) return;
  std::vector<bool> is_visible(bin.primitives.size());
  find_nearest_primitives(bin, /*is_shadow=*/!draws[0].call->variant.has_target());
  for (const FragmentBlock& block : bin.visibility) {
    for (const int32_t id : block.ids) {
      if (id != no_primitive) is_visible[id] = true;
    }
  }
  size_t id = 0;
  size_t count = 0;
  for (const BinEntry entry : entries) {
    if (!is_occluder(draws[entry.draw_index]) || is_visible[id++]) entries[count++] = entry;
  }
  entries.resize(count);
}

}  // namespace

void remove_hidden_primitives(const ViewportState& viewport, PrimitiveBatch& batch) {
  constexpr uint32_t removed = ~0U;
  std::vector<uint32_t> new_indices(batch.primitives.size(), removed);
  Bin& bin = get_thread_bin();
  for (size_t index = 0; index < batch.bins.size(); ++index) {
    position_bin(viewport, index, bin);
    remove_hidden_entries(batch, bin, batch.bins[index]);
    for (const BinEntry entry : batch.bins[index]) new_indices[entry.primitive_index] = 0;
  }
  uint32_t count = 0;
  for (size_t index = 0; index < new_indices.size(); ++index) {
    if (new_indices[index] == removed) continue;
    new_indices[index] = count;
    const bool is_derived = batch.primitives[index].is_derived;
    batch.primitives[count++] = batch.primitives[index];
    if (is_derived) batch.primitives[count++] = batch.primitives[index + 1];
  }
  batch.primitives.resize(count);
  for (std::vector<BinEntry>& entries : batch.bins) {
    for (BinEntry& entry : entries) entry.primitive_index = new_indices[entry.primitive_index];
  }
}

}  // namespace animate::raster
