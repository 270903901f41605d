#include "core/io/json/json.hpp"

#include "tests/support/catch.hpp"

namespace animate {
namespace {

TEST_CASE("parse_json accepts trailing commas and preserves those in strings") {
  const JsonDocument document = parse_json("a.json", R"({"a": [1, 2, ], "b": [[3,], true,],
    "c": "\",]", // " ,]
    "d": {"e": 1, /* " */ }, "f": [4 /* , */, // ]
  ],})");
  const JsonValue root(document);
  CHECK(root.serialize() == R"({"a":[1,2],"b":[[3],true],"c":"\",]","d":{"e":1},"f":[4]})");
  CHECK(root["a"].type() == JsonDocument::float_array);
}

TEST_CASE("parse_json rejects a comma that follows no value") {
  const std::string text = GENERATE("[,]", "{,}", "[1,,]", "[1,,2]", R"({"a":,})", "[1],", "[1,}");
  CHECK_CONTAINS(capture_input_error([&] { parse_json("a.json", text); }), "a.json: line 1");
}

TEST_CASE("parse_json reports the position of an error after trailing commas") {
  CHECK_CONTAINS(capture_input_error([] { parse_json("a.json", "[[1,\n],\n [\"a\",], x]"); }),
                 "line 3, column 10");
}

TEST_CASE("parse_json decodes escapes and numbers that underflow") {
  const JsonDocument document =
      parse_json("a.json", R"({"\u0061": "\ud83d\ude00\n\\é", "b": [1e-999, -0, 1E2], "c": null})");
  const JsonValue root(document);
  CHECK(root["a"].as_string() == "\U0001F600\n\\é");
  CHECK(root["b"].serialize() == "[0,0,100]");
  CHECK_FALSE(root["c"]);
}

TEST_CASE("parse_json names the position and the cause of a syntax error") {
  const auto [json, message] = GENERATE(table<std::string, std::string>(
      {{"[1 2]", "column 4: syntax error: expected ',' or ']', not \"2\""},
       {"{a: 1}", "column 2: syntax error: expected a key in double quotes"},
       {R"({"a" 1})", "column 6: syntax error: expected ':'"},
       {"[NaN]", "JSON has no NaN"},
       {"[1e999]", "too large"},
       {"[1e]", "column 3: syntax error"},
       {"[-]", "column 2: syntax error"},
       {"[1,", "not the end of the text"},
       {"[] []", "column 4: syntax error: expected the end of the text"},
       {"[] /* a", "no closing */"},
       {"[\"a", "missing closing quote"},
       {"[\"a\\", "invalid string"},
       {"[\"a\tb\"]", "column 4: syntax error: invalid string: control character"},
       {"[\"\xFF\"]", "ill-formed UTF-8"}}));
  CHECK_CONTAINS(capture_input_error([text = json] { parse_json("a.json", text); }), message);
}

TEST_CASE("parse_json stores a long string once") {
  const std::string text(1000, 'a');
  const JsonDocument document = parse_json("a.json", quote_json_string(text));
  CHECK(JsonValue(document).as_string() == text);
  CHECK(!document.string_indices.contains(text));
}

TEST_CASE("load_scene warns of duplicate keys and of colors from 0 to 255") {
  const Scene scene = load_scene_from_string(R"({"meshes": [], "ambient": [2, 2, 2],
    "meshes": [{"box": 1, "material": {"kd": [255, 128, 0]}}, {"box": 1}]})");
  CHECK(scene.objects.size() == 2);
  REQUIRE(scene.load_info.warnings.size() == 2);
  CHECK_CONTAINS(scene.load_info.warnings[0], "/meshes: duplicate key");
  CHECK_CONTAINS(scene.load_info.warnings[1], "/meshes/0/material/kd: color components range");
}

TEST_CASE("load_scene draws no particles for a mesh without vertices") {
  const Scene scene = load_scene_from_string(R"({"meshes": [{"particle_radius": 0.1}]})");
  CHECK(scene.objects.at(0).particle_radius == 0);
}

}  // namespace
}  // namespace animate
