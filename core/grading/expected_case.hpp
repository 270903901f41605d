#pragma once

#include <array>
#include <atomic>
#include <map>

#include "core/grading/case_simulation.hpp"
#include "core/grading/ensemble_model.hpp"
#include "core/grading/lru_cache.hpp"
#include "core/regression/suite.hpp"
#include "core/render/renderer.hpp"

namespace animate {

inline constexpr std::array quad_diagonals{QuadDiagonal::b_to_d, QuadDiagonal::a_to_c};

// One way to render a case.
struct RenderVariant {
  int frame = 0;
  int width = 0;
  int height = 0;
  QuadDiagonal diagonal = QuadDiagonal::b_to_d;
  int run_index = 0;  // see CaseSimulation

  auto operator<=>(const RenderVariant&) const = default;
};

// The rows of an image that have the most edges: enough to reject most mismatches with a fraction
// of the memory.
struct RowSample {
  std::vector<int> row_indices;
  Image rows;
  int64_t edge_count = 0;  // horizontally adjacent pixel pairs that differ

  size_t get_byte_count() const { return std::span(rows.pixels).size_bytes(); }
};

// The resources that all cases share, so that memory is bounded for the whole suite.
struct GradingContext {
  using Key = std::pair<const TestCase*, RenderVariant>;
  static size_t get_image_size(const Image& image) { return std::span(image.pixels).size_bytes(); }
  static size_t get_model_size(const std::optional<EnsembleModel>& model) {
    return model ? model->get_byte_count() : 0;
  }

  explicit GradingContext(Renderer& backend) : renderer(backend) {}

  Renderer& renderer;
  LruCache<Key, Image, get_image_size> images{200 << 20};
  LruCache<Key, RowSample, &RowSample::get_byte_count> row_samples{128 << 20};
  LruCache<Key, std::optional<EnsembleModel>, get_model_size> models{256 << 20};
  std::mutex large_image_mutex;  // held while a large submitted image is in memory
};

// The valid renderings of a test case. Each is rendered on first use, and shared by all submissions
// and graded frames. Thread-safe.
class ExpectedCase {
 public:
  // Throws InputError if a reference cannot be read, or the simulation diverges.
  ExpectedCase(const TestCase& test_case, GradingContext& context);

  const TestCase& get_test_case() const { return test_case_; }
  GradingContext& get_context() const { return context_; }
  CaseSimulation& get_simulation() { return simulation_; }
  const Image& get_reference(int frame) const { return references_.at(frame); }

  std::shared_ptr<const Image> get_image(const RenderVariant& variant);

  // Whether `image` matches `variant`, whose full image is retained only if it is likely to.
  bool matches_variant(const Image& image, const RenderVariant& variant);

  // Models all runs of a variant of run 0. Holds nullopt if they differ by no more than
  // max_channel_difference.
  std::shared_ptr<const std::optional<EnsembleModel>> get_model(const RenderVariant& variant);

  // Returns the first graded frame that get_model() has found chaotic.
  std::optional<int> get_first_chaotic_frame() const;
  // Returns a frame before `chaotic_frame` that is safe to grade strictly.
  int find_stable_frame(int chaotic_frame);

 private:
  Image render_variant(const RenderVariant& variant, bool with_bodies = true);
  bool do_runs_match(int frame, ivec2 size);

  const TestCase& test_case_;
  GradingContext& context_;
  std::map<int, Image> references_;
  CaseSimulation simulation_;
  std::map<int, std::atomic<bool>> is_chaotic_by_frame_;
};

}  // namespace animate
