#include "core/raster/bin.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/raster/shading_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/raster/shader_inl.hpp"
#include "core/raster/vertex_transform_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animate::HWY_NAMESPACE {
namespace shading {
namespace {

using namespace raster;

using FragmentGroup = Parts<FragmentVector>;

template <bool IsUniform>
ANIMATE_FLATTEN HWY_NOINLINE void interpolate_part(const Bin& bin, const DrawState& draw,
                                                   const FragmentVector& fragments, size_t part,
                                                   Varyings& varyings) {
  Interpolator<IsUniform>(bin, fragments, part).interpolate_varyings(draw, varyings);
}

// Vector `index` of each lane's Instance: three rows, then the color.
HWY_INLINE Vec4 load_instance_vector(const Bin& bin, const DrawBatch& batch,
                                     const FragmentGroup& fragments, size_t index) {
  const auto get_vector = [&](size_t instance) {
    return reinterpret_cast<const vec4*>(&batch.instances[instance]) + index;
  };
  if (batch.instances.size() == 1) return Vec4(*get_vector(0));
  return combine_parts(ANIMATE_MAP_PARTS(load_records([&](size_t lane) {
    return &get_vector(bin.primitives[fragments[part].ids[lane]]->instance_index)->x;
  })));
}

ANIMATE_FLATTEN HWY_NOINLINE void apply_instance_transform(const Bin& bin, const DrawState& draw,
                                                           const FragmentGroup& fragments,
                                                           Varyings& out) {
  const DrawBatch& batch = *draw.call->batch;
  InstanceTransform transform;
  for (size_t row = 0; row < 3; ++row) {
    transform.rows[row] = load_instance_vector(bin, batch, fragments, row);
  }
  if (draw.features.has_volume) out.object_scale = transform.compute_axis_lengths();
  if (draw.features.has_tangents) {
    const InstanceTransform unit = transform.normalize_scale();
    out.tangent = {unit.transform_vector(Vec3(out.tangent)),
                   out.tangent.w * unit.compute_handedness()};
  }
  // One instance's packed vertices are in world space already.
  if (batch.instances.size() == 1) return;
  out.position = transform.transform_point(out.position);
  if (draw.needs_edges) {
    for (Vec3& edge : out.edges) edge = transform.transform_vector(edge);
  }
  if (draw.features.has_vertex_normals) {
    out.normal = transform.compute_normal_transform().transform_vector(out.normal);
  }
}

HWY_INLINE void interpolate_varyings(const Bin& bin, const DrawState& draw,
                                     const FragmentGroup& fragments, Varyings& out) {
  for (size_t part = 0; part < part_count; ++part) {
    fragments[part].is_uniform ? interpolate_part<true>(bin, draw, fragments[part], part, out)
                               : interpolate_part<false>(bin, draw, fragments[part], part, out);
  }
  const DrawBatch& batch = *draw.call->batch;
  if (batch.instances.size() > 1 || draw.features.has_tangents || draw.features.has_volume) {
    apply_instance_transform(bin, draw, fragments, out);
  }
  if (draw.features.has_vertex_color) {
    const Vec4 color = load_instance_vector(bin, batch, fragments, 3);
    out.color = batch.mesh->colors.empty() ? color : color * out.color;
  }
}

// The samples of a group in a bin's color buffers. Only active lanes are written.
struct SampleWriter {
  Bin& bin;
  const FragmentGroup& fragments;
  size_t vector_count;  // the others repeat the first

  template <class Scalar, class Sample>
  HWY_INLINE auto get_addresses(Sample* buffer, size_t part) const {
    const ivec2 offset = fragments[part].offset;
    return [first = buffer + (offset.y * max_bin_size + offset.x)](size_t lane) {
      return reinterpret_cast<Scalar*>(first + lane / block_size * max_bin_size +
                                       lane % block_size);
    };
  }

  // update(previous) returns the new value.
  template <class Function>
  HWY_INLINE void update_radiance(const Function& update) const {
    const auto addresses = ANIMATE_MAP_PARTS(get_addresses<float>(bin.radiance.data(), part));
    const Vec4 previous = combine_parts(ANIMATE_MAP_PARTS(load_records(addresses[part])));
    const Vec4 value = update(previous);
    const Mask mask = ANIMATE_MAP_PARTS(fragments[part].is_active);
    const Vec4 result(select(mask, value.x, previous.x), select(mask, value.y, previous.y),
                      select(mask, value.z, previous.z), select(mask, value.w, previous.w));
    for (size_t part = 0; part < part_count; ++part) {
      if (part < vector_count) store_records(get_part(result, part), addresses[part]);
    }
  }

  template <class Function>
  HWY_INLINE void update_display(const Function& update) const {
    const auto addresses = ANIMATE_MAP_PARTS(get_addresses<int32_t>(bin.display.data(), part));
    const Parts<SimdInt> previous = ANIMATE_MAP_PARTS(load_row(int_tag, addresses[part]));
    const Parts<SimdInt> value = update(previous);
    for (size_t part = 0; part < part_count; ++part) {
      const auto mask = hn::RebindMask(int_tag, fragments[part].is_active);
      if (part < vector_count) {
        store_row(int_tag, hn::IfThenElse(mask, value[part], previous[part]), addresses[part]);
      }
    }
  }

  // See TargetSet. `alpha` is the fraction of the previous colors that blending covers.
  HWY_INLINE void write_colors(const FeatureFlags& features, const Vec4& radiance,
                               const Vec4& display, Float alpha) const {
    const bool is_blended = features.alpha_mode_blend;
    if (features.has_radiance_target) {
      update_radiance([&](const Vec4& previous) HWY_ATTR {
        return is_blended ? radiance + previous * (1.0F - alpha) : radiance;
      });
    }
    if (features.has_display_target) {
      update_display([&](const Parts<SimdInt>& previous) HWY_ATTR {
        if (!is_blended || !any(alpha < 1.0F)) return pack_unorm8(display);
        return pack_unorm8(display + unpack_bytes(previous) * ((1.0F - alpha) * (1 / 255.F)));
      });
    }
  }
};

ANIMATE_FLATTEN HWY_NOINLINE void write_display_fragments(Shader& shader,
                                                          const SampleWriter& writer) {
  const Vec4 color = shader.shade_display_color(shader.compute_base_color());
  writer.write_colors(shader, shader.has_display_target ? Vec4() : color, color, color.w);
}

ANIMATE_FLATTEN HWY_NOINLINE void write_radiance_fragments(Shader& shader,
                                                           const SampleWriter& writer) {
  const Vec4 radiance = shader.shade_radiance(shader.compute_base_color());
  writer.write_colors(shader, radiance, Vec4(Vec3(), radiance.w), min(radiance.w, 1.0F));
}

HWY_NOINLINE void write_geometry_fragments(Shader& shader, const SampleWriter& writer) {
  writer.update_radiance([&](const Vec4& /*previous*/)
                             HWY_ATTR { return shader.compute_normal_and_depth(); });
  const auto load_object_indices = [&](size_t part) HWY_ATTR {
    std::array<int32_t, lane_count> lanes = writer.fragments[part].ids;
    for (int32_t& lane : lanes) {
      lane = shader.draw.call->batch->object_indices[writer.bin.primitives[lane]->instance_index];
    }
    return hn::LoadU(int_tag, lanes.data());
  };
  writer.update_display([&](const Parts<SimdInt>& /*previous*/)
                            HWY_ATTR { return map_parts(load_object_indices); });
}

// Groups a bin's vectors by draw call, and shades each group once it is full.
class FragmentQueue {
 public:
  explicit FragmentQueue(Bin& bin) : bin_(bin) {}

  // A block must not be added twice before flush(), which could reorder its fragments.
  HWY_INLINE void add_block(int block_index, const FragmentBlock& block) {
    for (size_t vector = 0; vector < vectors_per_block; ++vector) {
      SimdInt ids = hn::Load(int_tag, &block.ids[vector * lane_count]);
      const int32_t first_id = block.ids[vector * lane_count];
      const auto is_first = ids == hn::Set(int_tag, first_id);
      const ivec2 offset = get_vector_offset(block_index, vector);
      if (hn::AllTrue(int_tag, is_first)) {
        if (first_id != no_primitive) add_vector(first_id, ids, is_first, offset, true);
        continue;
      }
      do {
        ids = add_last_draw(ids, offset);
      } while (!hn::AllTrue(int_tag, ids < hn::Zero(int_tag)));
    }
  }

  void flush() {
    for (PendingGroup& group : groups_) shade_group(group);
  }

 private:
  struct PendingGroup {
    FragmentGroup fragments;
    size_t vector_count = 0;
    uint32_t draw_index = 0;
  };

  // Adds the lanes of the last draw call among `ids`, and returns the IDs that are left.
  HWY_INLINE SimdInt add_last_draw(SimdInt ids, ivec2 offset) {
    const SimdInt last_ids = hn::MaxOfLanes(int_tag, ids);
    const int32_t last_id = hn::GetLane(last_ids);
    const auto is_active = ids > hn::Set(int_tag, bin_.draw_runs[last_id].first_id - 1);
    const SimdInt active_ids = hn::IfThenElse(is_active, ids, last_ids);
    add_vector(last_id, active_ids, is_active, offset,
               hn::AllTrue(int_tag, active_ids == last_ids));
    return hn::IfThenElse(is_active, hn::Set(int_tag, no_primitive), ids);
  }

  HWY_INLINE void add_vector(int32_t id, SimdInt ids, hn::Mask<decltype(int_tag)> is_active,
                             ivec2 offset, bool is_uniform) {
    const uint32_t draw_index = bin_.draw_runs[id].draw_index;
    PendingGroup& group = groups_[draw_index % groups_.size()];
    if (group.draw_index != draw_index) shade_group(group);
    group.draw_index = draw_index;
    FragmentVector& fragments = group.fragments[group.vector_count];
    hn::StoreU(ids, int_tag, fragments.ids.data());
    fragments.is_active = hn::RebindMask(float_tag, is_active);
    fragments.offset = offset;
    fragments.is_uniform = is_uniform;
    if (++group.vector_count == part_count) shade_group(group);
  }

  HWY_NOINLINE void shade_group(PendingGroup& group) {
    if (group.vector_count == 0) return;
    std::fill(group.fragments.begin() + group.vector_count, group.fragments.end(),
              group.fragments[0]);
    const DrawState& draw = bin_.viewport->draws[group.draw_index];
    interpolate_varyings(bin_, draw, group.fragments, varyings_);
    Shader shader(*bin_.textures, draw, varyings_);
    const SampleWriter writer{bin_, group.fragments, std::exchange(group.vector_count, 0)};
    if (shader.has_geometry_target) return write_geometry_fragments(shader, writer);
    shader.shading_model_pbr ? write_radiance_fragments(shader, writer)
                             : write_display_fragments(shader, writer);
  }

  Varyings varyings_;
  std::array<PendingGroup, 8> groups_;  // direct-mapped by draw index
  Bin& bin_;
};

}  // namespace
}  // namespace shading

void shade_visible_fragments(raster::Bin& bin) {
  shading::FragmentQueue queue(bin);
  for (int index = 0; index < raster::block_count; ++index) {
    queue.add_block(index, bin.visibility[index]);
  }
  queue.flush();
}

void shade_fragment_layers(raster::Bin& bin) {
  shading::FragmentQueue queue(bin);
  size_t layer_count = 1;
  for (size_t layer = 0; layer < layer_count; ++layer) {
    for (int index = 0; index < raster::block_count; ++index) {
      const std::vector<raster::FragmentBlock>& layers = bin.layers[index];
      if (layer < layers.size()) queue.add_block(index, layers[layer]);
      layer_count = std::max(layer_count, layers.size());
    }
    queue.flush();
  }
  for (std::vector<raster::FragmentBlock>& layers : bin.layers) layers.clear();
}

SimdMask test_alpha(const raster::Bin& bin, int32_t id, ivec2 offset) {
  using namespace shading;
  const raster::DrawState& draw = bin.viewport->draws[bin.draw_runs[id].draw_index];
  FragmentGroup fragments;
  for (FragmentVector& vector : fragments) {
    vector.ids.fill(id);
    vector.offset = offset;
    vector.is_uniform = true;
  }
  // Constructing it would take longer than the test.
  thread_local Varyings varyings;
  interpolate_varyings(bin, draw, fragments, varyings);
  Shader shader(*bin.textures, draw, varyings);
  const auto get_parity = [](SimdInt lanes, int first) HWY_ATTR -> Float {
    return hn::ConvertTo(float_tag, (lanes + hn::Set(int_tag, first)) & hn::Set(int_tag, 1));
  };
  const ivec2 first_sample = bin.origin + offset;
  const Float cutoff = shader.compute_alpha_cutoff({get_parity(get_lane_columns(), first_sample.x),
                                                    get_parity(get_lane_rows(), first_sample.y)});
  return hn::Not((shader.compute_base_color().w < cutoff)[0]);
}

}  // namespace animate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
