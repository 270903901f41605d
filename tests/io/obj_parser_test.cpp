#include "core/io/obj/obj_parser.hpp"

#include "core/io/obj/mtl_parser.hpp"
#include "core/io/obj/obj.hpp"
#include "tests/support/catch.hpp"

namespace animate {
namespace {

TEST_CASE("parse_obj_data reads each line and point once across groups and materials") {
  const ObjData data = parse_obj_data(
      "a.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\ng a\nl 1 2 3\np 1\ng b\nusemtl m\nl -1 1\no c\np 2 3\n");
  CHECK(data.lines == std::vector<ivec2>{{0, 1}, {1, 2}, {2, 0}});
  CHECK(data.points == std::vector{0, 1, 2});
}

TEST_CASE("parse_obj_data resolves forward and relative and absent indices") {
  const ObjData data = parse_obj_data(
      "a.obj", "v 0 0 0\rvt 0.5\rf -1/-1/ +2//1 3/0/0\rv 1 0 0 1 0 0\rv 0 1 0\rvn 0 0 1\\");
  std::vector<ivec3> indices;
  indices.reserve(data.face_vertices.size());
  for (const auto [position, texcoord, normal] : data.face_vertices) {
    indices.emplace_back(position, texcoord, normal);
  }
  CHECK(indices == std::vector<ivec3>{{0, 0, -1}, {1, -1, 0}, {2, -1, -1}});
  CHECK(data.texcoords == std::vector<vec2>{{0.5F, 0}});
  CHECK(data.colors == std::vector<vec3>{{1, 1, 1}, {1, 0, 0}, {1, 1, 1}});
}

TEST_CASE("parse_obj_data rejects malformed vertex references") {
  const std::string token = GENERATE("/1", "1x", "1///", "1/1/1/1", "1.0", "+", "0", "4294967297");
  CHECK_CONTAINS(capture_input_error(
                     [&] { parse_obj_data("a.obj", "v 0 0 0\nvt 0\nvn 0 0 1\nf 1 1 " + token); }),
                 "a.obj: line 4: ");
}

TEST_CASE("parse_mtl reads texture options with a variable number of values") {
  const auto parse_map = [](const std::string& arguments) {
    return parse_mtl("a.mtl", "newmtl m\nmap_kd " + arguments).at(0).diffuse_map;
  };
  const MtlTextureMap map = parse_map("-s 2 3 -o -0.5 -mm 0 1 -clamp on \"a  b.png\" # comment");
  CHECK(map.scale == vec2(2, 3));
  CHECK(map.offset == vec2(-0.5F, 0));
  CHECK(map.is_clamped);
  CHECK(map.file_name.without_comment == "a  b.png");
  CHECK(parse_map("-s 2 3 4 5 a.png").file_name.without_comment == "5 a.png");
  CHECK(parse_map("-s 2 3").file_name.without_comment == "3");
  CHECK(parse_map("-clamp on").file_name.without_comment.empty());
}

TEST_CASE("parse_mtl prefers d to Tr and accepts the halo option") {
  const auto materials = parse_mtl("a.mtl", "newmtl a\nd -halo 0.5\nTr 0.1\nnewmtl b\nTr 0.25\n");
  CHECK(materials.at(0).opacity == 0.5F);
  CHECK(materials.at(1).opacity == 0.75F);
}

TEST_CASE("parse_obj distinguishes a hash in a material name from a comment") {
  const TemporaryDirectory directory;
  const Path library = directory.write(
      "m #1.mtl",
      "newmtl M #1\nNs 1\nnewmtl M #2\nNs 2\nnewmtl a # comment\nNs 3\nnewmtl b\nNs 4\n");
  std::string text = "v 0 0 0\n";
  for (const std::string name : {"M #2", "M #1", "a", "b # comment"}) {
    text += "usemtl " + name + "\nf 1 1 1\n";
  }
  LoadContext context;
  const Model model = parse_obj(library.parent_path() / "m.obj", text + "mtllib m #1.mtl", context);
  std::vector<float> exponents;
  exponents.reserve(model.materials.size());
  for (const Material& material : model.materials) exponents.push_back(material.params.shininess);
  CHECK(exponents == std::vector<float>{2, 1, 3, 4});
}

}  // namespace
}  // namespace animate
