#include <bit>
#include <random>

#include "tests/raster/raster_helpers.hpp"

namespace animate {
namespace {

constexpr Rgba8 covered_once{102, 102, 102, 255};

// Draws `mesh`, whose positions are clip coordinates with w = `w_slope` * z + 1, in 40% white.
Image rasterize_clip_space_mesh(Mesh mesh, ivec2 size, float w_slope = 0) {
  PreparedScene scene;
  scene.image_size = size;
  scene.background = vec3(0);
  const Material material{{1, 1, 1, 0.4F}, {.unlit = true, .alpha_mode = AlphaMode::blend}};
  const auto shared = std::make_shared<Mesh>(std::move(mesh));
  DrawList draw_list{&scene};
  draw_list.view.world_to_clip[2][3] = w_slope;
  draw_list.batches.push_back({.mesh = shared,
                               .positions = shared->positions,
                               .materials = {&material},
                               .instances = {{}}});
  return rasterize_draw_list(draw_list);
}

// A grid of `count` x `count` quads, each split along a random diagonal, with random windings.
Mesh triangulate_grid(int count, std::mt19937& random,
                      std::function_ref<vec3(ivec2)> get_position) {
  Mesh mesh;
  for (int index = 0; index < (count + 1) * (count + 1); ++index) {
    const ivec2 cell(index % (count + 1), index / (count + 1));
    mesh.positions.push_back(get_position(cell));
    if (cell.x == count || cell.y == count) continue;
    std::array corners{index, index + 1, index + count + 2, index + count + 1};
    if (random() % 2 == 0) std::ranges::reverse(corners);
    std::ranges::rotate(corners, corners.begin() + random() % 4);
    mesh.triangles.emplace_back(corners[0], corners[1], corners[2]);
    mesh.triangles.emplace_back(corners[0], corners[2], corners[3]);
  }
  return mesh;
}

// In [-0.2, 0.2], which keeps the grid's quads convex.
vec2 generate_jitter(std::mt19937& random) {
  const auto x = static_cast<float>(random() % 4001);
  return vec2(x, random() % 4001) / 10'000.F - 0.2F;
}

TEST_CASE("the rasterizer covers each sample of a tessellation exactly once") {
  // From triangles that are smaller than a sample to ones that cross the guard band.
  const auto [count, extent] =
      GENERATE(table<int, float>({{150, 1.1F}, {23, 1.2F}, {3, 4}, {4, 900}, {1, 1e6F}}));
  const ivec2 size = GENERATE(ivec2(67, 45), ivec2(2300, 9));
  std::mt19937 random(count);
  for_each_simd_target([&](const std::string& target) {
    CAPTURE(count, size.x, target);
    const Mesh mesh = triangulate_grid(count, random, [&](ivec2 cell) {
      return vec3(
          ((vec2(cell) + generate_jitter(random)) * (2.F / static_cast<float>(count)) - 1.F) *
              extent,
          0);
    });
    CHECK(rasterize_clip_space_mesh(mesh, size) == Image(size, covered_once));
  });
}

TEST_CASE("the rasterizer gives a sample on an edge or a vertex to one triangle") {
  std::mt19937 random(GENERATE(1U, 2U, 3U));
  // Every vertex is a sample's center.
  const Mesh mesh = triangulate_grid(14, random, [&](ivec2 cell) {
    return vec3((vec2(cell * 6) + round(generate_jitter(random) * 5.F) - 7.5F) / 32.F - 1.F, 0);
  });
  for_each_simd_target([&](const std::string& /*target*/) {
    CHECK(rasterize_clip_space_mesh(mesh, ivec2(64)) == Image(ivec2(64), covered_once));
  });
}

TEST_CASE("the rasterizer includes the left and the bottom edge") {
  Mesh square{.quads = {{0, 1, 2, 3}}};
  for (const vec2 center :
       {vec2(1.5F, 1.5F), vec2(4.5F, 1.5F), vec2(4.5F, 3.5F), vec2(1.5F, 3.5F)}) {
    square.positions.emplace_back(center / 4.F - 1.F, 0);
  }
  Image expected(ivec2(8), Rgba8(0, 0, 0, 255));
  for (const int y : {1, 2}) std::fill_n(expected.get_row(7 - y) + 1, 3, covered_once);
  CHECK(rasterize_clip_space_mesh(square, ivec2(8)) == expected);
}

TEST_CASE("clipping leaves no gap in a surface that passes behind the eye") {
  std::mt19937 random(GENERATE(range(0U, 8U)));
  // The plane z = x / 8 fills the view, and has w < 0 for x < -16.
  const Mesh mesh = triangulate_grid(9, random, [&](ivec2 cell) {
    const vec2 position = (vec2(cell) + generate_jitter(random) - 4.F) * 20.F;
    return vec3(position, position.x / 8);
  });
  CHECK(rasterize_clip_space_mesh(mesh, {90, 70}, 0.5F) == Image({90, 70}, covered_once));
}

TEST_CASE("a blended decal is drawn over the opaque surface that it lies in") {
  const std::string eye = GENERATE("[3, 1.5, 4]", "[-2, 5, 1]", "[0.3, 0.7, -6]");
  const auto render_decal = [&](const std::string& floor_height) {
    const PreparedScene scene = prepare_scene(load_scene_from_string(
        R"({"lookat_camera": {}, "resolution": 90, "ambient": "white", "background": "white", "meshes": [
      {"pos": [-3, 0, -3, -3, 0, 3, 3, 0, 3, 3, 0, -3], "quad": [0, 1, 2, 3], "material": {"kd": "white"}},
      {"pos": [-1, 0, -1, -1, 0, 1, 1, 0, 1, 1, 0, -1], "quad": [0, 1, 2, 3], "material": {"kd": "red", "opacity": 0.5}}]})",
        {{"/lookat_camera/from", eye}, {"/meshes/0/frame/o", "[0, " + floor_height + ", 0]"}}));
    return rasterize_draw_list(build_draw_list(scene, evaluate_scene_at_frame(scene, 0)));
  };
  const Image expected = render_decal("-0.5");
  CHECK(expected != Image(expected.size, Rgba8(255)));
  CHECK(render_decal("0") == expected);
}

float generate_extreme_value(std::mt19937& random) {
  using Limits = std::numeric_limits<float>;
  constexpr std::array extremes{0.F,
                                1e-20F,
                                1e9F,
                                1e20F,
                                Limits::max(),
                                Limits::denorm_min(),
                                Limits::infinity(),
                                Limits::quiet_NaN()};
  const float sign = random() % 2 == 0 ? 1 : -1;
  return sign * (random() % 4 == 0 ? extremes[random() % extremes.size()]
                                   : static_cast<float>(random() % 9) / 4);
}

TEST_CASE("degenerate or huge or non-finite elements give the same pixels on every SIMD target") {
  const char* file = GENERATE("glass.json", "drape.json", "metal.json");
  const bool is_wireframe = GENERATE(false, true);
  CAPTURE(file, is_wireframe);
  const PreparedScene scene = prepare_scene(
      load_scene(get_example_scene_path(file),
                 {{"/resolution", "20"}, {"/image_samples", "1"}, {"/animation/length", "1"}}));
  const EvaluatedScene evaluated_scene = evaluate_scene_at_frame(scene, 0);
  DrawList draw_list = build_draw_list(scene, evaluated_scene);
  const Image intact = rasterize_draw_list(draw_list);
  std::mt19937 random(1);
  for (DrawBatch& batch : draw_list.batches) {
    const auto mesh = std::make_shared<Mesh>(*batch.mesh);
    for_each_attribute(*mesh, [&](auto& values) {
      for (size_t index = random() % 40; index < values.size(); index += 1 + random() % 40) {
        for (int axis = 0; axis < values[index].length(); ++axis) {
          values[index][axis] = generate_extreme_value(random);
        }
      }
    });
    for (int index = 0; index < std::ssize(mesh->positions); index += 3) {
      mesh->points.push_back(index);
    }
    batch.mesh = mesh;
    batch.positions = mesh->positions;
    batch.normals = mesh->normals;
    batch.tangents = mesh->tangents;
    batch.is_wireframe = is_wireframe;
  }
  const Image expected = rasterize_draw_list(draw_list);
  CHECK(expected != intact);
  for_each_simd_target([&](const std::string& target) {
    CAPTURE(target);
    CHECK(rasterize_draw_list(draw_list) == expected);
  });
}

}  // namespace
}  // namespace animate
