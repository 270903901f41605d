#include "core/render/environment_filter.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "core/base/exact_math.hpp"
#include "core/base/parallel.hpp"
#include "core/render/environment_filter_kernel.hpp"

namespace animate {
namespace {

// The inverse of encode_octahedral() in environment.glsl; not normalized. `uv` may exceed [0, 1].
vec3 decode_octahedral(vec2 uv) {
  vec2 p = 2.F * uv - 1.F;
  for (int axis = 0; axis < 2; ++axis) {
    if (std::abs(p[axis]) <= 1) continue;
    p[axis] = std::copysign(2.F, p[axis]) - p[axis];
    p[1 - axis] = -p[1 - axis];
  }
  const float y = 1 - std::abs(p.x) - std::abs(p.y);
  const float fold = std::max(-y, 0.F);
  return {p.x - std::copysign(fold, p.x), y, p.y - std::copysign(fold, p.y)};
}

vec4 sample_equirectangular(const HdrImage& image, vec2 uv) {
  const vec2 position = uv * vec2(image.size) - 0.5F;
  const ivec2 first(floor(position));
  const vec2 t = position - vec2(first);
  const int left = first.x < 0 ? image.size.x - 1 : first.x;
  const int right = left + 1 < image.size.x ? left + 1 : 0;
  const auto fetch_row = [&](int y) {
    y = std::clamp(y, 0, image.size.y - 1);
    return mix(image.get_texel(left, y), image.get_texel(right, y), t.x);
  };
  return mix(fetch_row(first.y), fetch_row(first.y + 1), t.y);
}

// Supersampled, so that a small, bright source keeps its energy.
void resample_first_level(const HdrImage& source, int size, HdrImage& atlas) {
  const int factor = std::max(1, source.size.x / (2 * size));
  parallel_for_range(size, 16, [&](size_t begin, size_t end) {
    std::vector<vec3> points(size);
    for (auto y = static_cast<int>(begin); y < static_cast<int>(end); ++y) {
      for (int sample = 0; sample < factor * factor; ++sample) {
        const vec2 offset =
            (vec2(ivec2(sample % factor, sample / factor)) + 0.5F) / static_cast<float>(factor) -
            0.5F;
        for (int x = 0; x < size; ++x) {
          points[x] = decode_octahedral((vec2(x, y) + offset) / static_cast<float>(size - 1));
        }
        convert_to_equirectangular(points);
        for (int x = 0; x < size; ++x) {
          atlas.get_texel(x, y) += sample_equirectangular(source, vec2(points[x]));
        }
      }
      for (int x = 0; x < size; ++x) atlas.get_texel(x, y) /= static_cast<float>(factor * factor);
    }
  });
}

// A quadtree over the first level.
class RadianceQuadtree {
 public:
  RadianceQuadtree(const HdrImage& atlas, int size) {
    cells_.reserve(static_cast<size_t>(size) * size * 4 / 3 + 1);
    add_cell(atlas, size, ivec2(0), size);
    for (Cell& cell : cells_) {
      cell.centroid = normalize_or_zero(cell.centroid);
      cell.flux_centroid = normalize_or_zero(cell.flux_centroid);
    }
  }

  std::span<const RadianceCell> get_cells() const { return cells_; }

 private:
  using Cell = RadianceCell;

  // Cells are stored in preorder. Returns the new cell, whose centroids are still weighted sums.
  Cell add_cell(const HdrImage& atlas, int size, ivec2 corner, int width) {
    const size_t index = cells_.size();
    cells_.emplace_back();
    Cell cell;
    if (width == 1) {
      const float spacing = 1.F / static_cast<float>(size - 1);
      const vec3 point = decode_octahedral(vec2(corner) * spacing);
      // A border texel is stored twice.
      const vec2 fraction = mix(vec2(1), vec2(0.5F), equal(corner % (size - 1), ivec2(0)));
      const float inverse_length = 1 / length(point);
      cell.solid_angle = 4 * spacing * spacing * fraction.x * fraction.y * inverse_length *
                         inverse_length * inverse_length;
      cell.flux = vec3(atlas.get_texel(corner.x, corner.y)) * cell.solid_angle;
      cell.centroid = point * inverse_length * cell.solid_angle;
      cell.flux_centroid = point * inverse_length * dot(cell.flux, vec3(1));
    }
    for (int child = 0; child < 4 && width > 1; ++child) {
      const Cell part =
          add_cell(atlas, size, corner + ivec2(child % 2, child / 2) * (width / 2), width / 2);
      cell = {cell.centroid + part.centroid, cell.solid_angle + part.solid_angle,
              cell.flux_centroid + part.flux_centroid, cell.subtree_size + part.subtree_size,
              cell.flux + part.flux};
    }
    return cells_[index] = cell;
  }

  std::vector<Cell> cells_;
};

// Texels are convolved in square tiles, in Morton order, so that a vector's axes are coherent.
void convolve_level(const RadianceQuadtree& quadtree, float alpha, int size, int first_row,
                    HdrImage& atlas) {
  constexpr int tile_size = 4;
  const int column_count = size / tile_size;
  parallel_for_range(column_count * column_count, 4, [&](size_t begin, size_t end) {
    for (auto tile = static_cast<int>(begin); tile < static_cast<int>(end); ++tile) {
      const auto get_position = [&](int i) {
        return tile_size * ivec2(tile % column_count, tile / column_count) +
               ivec2((i & 1) | (i >> 1 & 2), (i >> 1 & 1) | (i >> 2 & 2));
      };
      std::array<vec3, tile_size * tile_size> values{};
      for (int i = 0; i < std::ssize(values); ++i) {
        values[i] =
            normalize(decode_octahedral(vec2(get_position(i)) / static_cast<float>(size - 1)));
      }
      convolve_radiance(quadtree.get_cells(), alpha, values);
      for (int i = 0; i < std::ssize(values); ++i) {
        atlas.get_texel(get_position(i).x, first_row + get_position(i).y) = vec4(values[i], 1);
      }
    }
  });
}

}  // namespace

PrefilteredEnvironment::PrefilteredEnvironment(const HdrImage& equirectangular) {
  const auto first_size = static_cast<int>(
      std::clamp(std::bit_ceil(static_cast<unsigned>(equirectangular.size.y) / 2), 128U, 512U));
  halving_count = std::countr_zero(static_cast<unsigned>(first_size / min_level_size));
  const int height =
      2 * (first_size - min_level_size) + (level_count - halving_count) * min_level_size;
  auto levels = std::make_shared<HdrImage>(ivec2(first_size, height));
  resample_first_level(equirectangular, first_size, *levels);
  const RadianceQuadtree quadtree(*levels, first_size);
  for (int level = 1, first_row = first_size; level < level_count; ++level) {
    const int size = first_size >> std::min(level, halving_count);
    const double roughness = exact::pow(level / (level_count - 1.0), 4.0 / 3);
    // A lobe narrower than a texel would alias.
    const auto alpha = static_cast<float>(std::max(roughness * roughness, 1.2 / size));
    convolve_level(quadtree, alpha, size, first_row, *levels);
    first_row += size;
  }
  atlas = std::move(levels);
}

}  // namespace animate
