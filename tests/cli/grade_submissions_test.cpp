#include "tests/cli/cli_fixture.hpp"

namespace animate {
namespace {

// A handout with two cases, box (3 points) and ball (1 point), and correct images in correct/.
class HandoutFixture : public CliFixture {
 public:
  HandoutFixture() {
    const auto write_scene = [&](const char* file, const char* surface) {
      write(file, std::format(R"({{"lookat_camera": {{"from": [1, 1, 4]}}, "image_width": 32,
        "image_height": 32, "lights": "auto", "surfaces": [{}]}})",
                              surface));
    };
    write_scene("handout/scenes/box.json", R"({"radius": 0.5, "isquad": true})");
    write_scene("handout/scenes/ball.json", R"({"radius": 0.7})");
    write("handout/hw/suite.json", R"({"cases": [
      {"scene": "../scenes/box.json", "reference": "../key/box.png", "points": 3},
      {"scene": "../scenes/ball.json", "reference": "../key/ball.png"}]})");
    require_success("animate test handout/hw/suite.json --update && cp -r handout/key correct");
  }

  // Runs Python statements, with `zipfile` imported and the correct images in `box` and `ball`.
  void run_python(const std::string& statements) const {
    write("script.py",
          "import zipfile\nbox, ball = (open(f'correct/{name}.png', 'rb').read() for name in "
          "('box', 'ball'))\n" +
              statements);
    require_success("python3 script.py");
  }

  void check_csv_rows(std::initializer_list<const char*> rows) const {
    const std::string csv = read("grades.csv");
    for (const char* row : rows) CHECK_CONTAINS(csv, std::string("\n") + row);
  }
};

TEST_CASE_METHOD(HandoutFixture, "grade distinguishes returned references from identical renders") {
  require_success(R"(set -e; mkdir class; cd class
    for name in whole no_suite renamed both wrong deleted undetermined linked_inside; do cp -r ../handout $name; done
    mkdir -p moved/a symlink hard_link identical; cp -r ../handout moved/a/b; (cd moved; zip -qr ../zipped.zip .)
    rm -r no_suite/hw; mv renamed/key renamed/Expected.old; mv undetermined/key undetermined/other
    cp -r ../correct both/other; mv deleted/key deleted/out; cp ../correct/box.png identical
    mkdir -p wrong/a/b/c; cp ../correct/ball.png wrong/a/b/c/box_0007.png
    ln -s ../../handout/key/box.png symlink; ln ../handout/key/box.png hard_link
    ln -s key/box.png linked_inside; ln linked_inside/key/ball.png linked_inside
    animate grade ../handout/hw/suite.json * --csv ../grades.csv)");
  check_csv_rows({"whole,box,missing", "no_suite,box,missing", "renamed,box,missing",
                  "moved,box,missing", "zipped,box,missing", "symlink,box,missing",
                  "hard_link,box,missing", "linked_inside,box,missing",
                  "linked_inside,ball,missing", "both,box,pass,3,3,\n", "deleted,box,pass",
                  "identical,box,pass", "wrong,box,fail", "undetermined,box,inconclusive"});
  CHECK_CONTAINS(read("grades.csv"), "key/box.png, which is a reference from the handout");
}

TEST_CASE_METHOD(HandoutFixture, "grade never selects a texture of the scene") {
  write("flag.json",
        R"({"lookat_camera": {"from": [1, 1, 4]}, "image_width": 32, "image_height": 32,
    "lights": "auto", "surfaces": [{"isquad": true, "material": {"kd_txt": "models/flag.png"}}]})");
  write("suite.json", R"({"cases": [{"scene": "flag.json", "reference": "key/flag.png"}]})");
  require_success(R"(set -e; mkdir -p models ada/a/b bob; cp correct/ball.png models/flag.png
    animate test suite.json --update; cp models/flag.png ada; cp models/flag.png bob
    cp key/flag.png ada/a/b/flag_0003.png; animate grade suite.json ada bob --csv grades.csv)");
  check_csv_rows({"ada,flag,pass,1,1,\n", "bob,flag,missing"});
}

TEST_CASE_METHOD(HandoutFixture, "grade finds the intact images of a corrupt zip") {
  run_python(R"(
def write_zip(name, edit, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(name, 'w', method) as archive:
        archive.writestr('box.png', box)
        archive.writestr('ball.png', ball)
    data = edit(open(name, 'rb').read())
    open(name, 'wb').write(data)
write_zip('local.zip', lambda data: data.replace(b'PK\3\4', b'PK\3\5', 1))
write_zip('central.zip', lambda data: data.replace(b'PK\1\2', b'XXXX', 1))
write_zip('name.zip', lambda data: b'xxx.png'.join(data.rsplit(b'box.png', 1)))
write_zip('truncated.zip', lambda data: data[:data.find(b'PK\1\2')])
write_zip('prefix.zip', lambda data: b'#!/bin/sh\n' + data)
write_zip('data.zip', lambda data: data.replace(b'IDAT', b'XXXX', 1), zipfile.ZIP_STORED)
zipfile.ZIP64_LIMIT = 1
write_zip('zip64.zip', lambda data: data)
open('text.zip', 'w').write('not a zip')
)");
  const ProcessResult result =
      require_success("animate grade handout/hw/suite.json *.zip --csv grades.csv");
  check_csv_rows({"local,box,pass", "local,ball,pass", "central,box,pass", "central,ball,pass",
                  "name,box,pass", "truncated,ball,pass", "prefix,ball,pass", "zip64,ball,pass",
                  "data,ball,pass", "data,box,fail,0,3,cannot read box.png from the zip",
                  "text,box,missing"});
  CHECK_CONTAINS(result.stdout_text, "local: a zip header for box.png is corrupt");
  CHECK_CONTAINS(result.stdout_text, "truncated: the zip is truncated");
  CHECK_CONTAINS(result.stdout_text, "text: the submission cannot be read as a zip");
  CHECK(!result.stdout_text.contains("Note: zip64"));
  CHECK(!result.stdout_text.contains("Note: prefix"));
}

TEST_CASE_METHOD(HandoutFixture, "grade decodes CP437 and NFD names and writes UTF-8") {
  write("suite.json", R"({"cases": [
    {"name": "würfel", "scene": "handout/scenes/box.json", "reference": "handout/key/box.png"}]})");
  run_python(R"(
def write_zip(name, entry_name, encoded_u):
    with zipfile.ZipFile(name, 'w') as archive:
        archive.writestr(entry_name, box)
    data = open(name, 'rb').read().replace(b'@rfel', encoded_u + b'rfel')
    open(name, 'wb').write(data)
write_zip('cp437.zip', 'w@rfel.png', b'\x81')
write_zip('flagged.zip', '\u00e4/w@rfel.png', b'\x81')
write_zip('nfd.zip', 'wu\u0308rfel.png', b'@')
write_zip('j\udc94rg.zip', 'w@rfel.jpg', b'\x81')
)");
  require_success("animate grade suite.json *.zip --csv grades.csv");
  check_csv_rows({"cp437,würfel,pass", "flagged,würfel,pass", "nfd,würfel,pass",
                  "jörg,würfel,missing,0,1,\"no image is named after würfel; würfel.jpg was not"});
}

TEST_CASE_METHOD(HandoutFixture, "grade gives distinct names to a and a.zip and a.zip.zip") {
  require_success(R"(cp -r correct a && zip -qr a.zip a && cp a.zip a.zip.zip &&
    timeout 60 animate grade handout/hw/suite.json a a.zip a.zip.zip --csv grades.csv)");
  check_csv_rows({"a,box,pass", "a.zip,box,pass", "a.zip.zip,box,pass"});
}

TEST_CASE_METHOD(HandoutFixture, "grade rescales the Gradescope score and flags the case") {
  require_success(
      R"(set -e; cp -r handout all; mv all/key all/other; cp -r all one; mv one/other/box.png one
    animate grade handout/hw/suite.json all --gradescope all.json)");
  check_exit_and_output(0, "animate grade handout/hw/suite.json one --gradescope one.json",
                        "one: 4 of 4 points (rescaled from 3 of 3; 1 case to review)");
  const auto one = nlohmann::json::parse(read("one.json"));
  CHECK(one["score"] == 4);
  CHECK(one["extra_data"]["needs_review"] == true);
  CHECK(one["tests"][1]["name"] == "ball (needs review)");
  CHECK(!one["tests"][1].contains("status"));
  const auto all = nlohmann::json::parse(read("all.json"));
  CHECK(all["score"] == 4);
  CHECK_CONTAINS(all["output"].get<std::string>(), "provisional");
}

TEST_CASE_METHOD(HandoutFixture, "grade confines an error to its case and removes stale results") {
  write("diverging.json",
        R"({"lookat_camera": {"from": [0, 0, 4]}, "image_width": 32, "image_height": 32,
    "lights": "auto", "animation": {"length": 30, "simsteps": 1},
    "meshes": [{"chain": {"links": 4, "ks": 1e12}}]})");
  write("suite.json", R"({"cases": [
    {"scene": "diverging.json", "reference": "handout/key/box.png"},
    {"name": "unreadable", "scene": "handout/scenes/box.json", "reference": "absent.png"},
    {"scene": "handout/scenes/box.json", "reference": "handout/key/box.png", "points": 3},
    {"scene": "handout/scenes/ball.json", "reference": "handout/key/ball.png"}]})");
  const std::string command =
      "animate grade suite.json correct --csv grades.csv --gradescope out.json";
  check_exit_and_output(2, "rm correct/ball.png; " + command, "2 cases could not be graded");
  check_csv_rows({"correct,diverging,error,0,0,", "correct,unreadable,error,0,0,",
                  "correct,box,pass,3,3,", "correct,ball,missing,0,1,"});
  CHECK(nlohmann::json::parse(read("out.json"))["score"] == 4.5);

  write("suite.json", "{");
  check_exit_and_output(2, command + " --report report", "suite.json");
  CHECK(!path_exists(path() / "grades.csv"));
  CHECK(!path_exists(path() / "out.json"));
  check_exit_and_output(2, "animate grade suite.json correct --gradescope s.json", "suite.json");
  CHECK(path_exists(path() / "s.json"));
}

TEST_CASE_METHOD(HandoutFixture, "a usage error of grade removes only an earlier run's results") {
  write("suite.json",
        R"({"cases": [{"scene": "handout/scenes/box.json", "reference": "handout/key/box.png"}]})");
  const std::string command = "animate grade suite.json --csv grades.csv --gradescope out.json ";
  require_success(command + "correct && " + command + "--help && test -s grades.csv");
  check_exit_and_output(2, command, "SUBMISSION");
  CHECK(!path_exists(path() / "grades.csv"));
  CHECK(!path_exists(path() / "out.json"));
  write("grades.csv", "name,email\n");
  check_exit_and_output(2, command + "correct --bogus", "--bogus");
  CHECK(read("grades.csv") == "name,email\n");
}

}  // namespace
}  // namespace animate
