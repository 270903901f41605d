#include "tests/cli/cli_fixture.hpp"

namespace animate {
namespace {

class SuiteFixture : public CliFixture {
 public:
  SuiteFixture() {
    write("box.json", R"({"lights": "auto", "image_width": 48, "image_height": 48,
      "animation": {"length": 4}, "meshes": [{"box": 1}]})");
    write("suite.json", R"({"cases": [{"scene": "box.json", "reference": "ref/"}]})");
  }
};

TEST_CASE_METHOD(SuiteFixture, "test gives a bad case the error verdict and runs the others") {
  require_success("animate test suite.json --update");
  write("spring.json", R"({"lookat_camera": {"from": [0, 0, 5]}, "lights": "auto",
    "animation": {"length": 30}, "meshes": [{"pos": [0, 0, 0, 1, 0, 0], "line": [0, 1],
    "simulation": {"pinned": [true, false], "springs": [{"ids": [0, 1], "ks": 1e9}]}}]})");
  write("broken.json", "{");
  write(
      "suite.json",
      R"({"cases": [{"scene": "spring.json", "reference": "spring/", "options": {"size": "16x16"}, "allow_blank": true},
    {"scene": "broken.json", "reference": "broken.png"}, {"scene": "box.json"},
    {"scene": "box.json", "reference": "ref/"}]})");
  const ProcessResult result =
      run_shell("animate test suite.json --update --json --junit junit.xml --report report");
  CHECK(result.exit_code == 2);
  const nlohmann::json output = result.json();
  CHECK(output["errors"] == 3);
  CHECK(output["cases"][3]["verdict"] == "pass");
  CHECK_CONTAINS(output["cases"][1]["note"].dump(), "broken.json");
  CHECK_CONTAINS(read("junit.xml"), R"(tests="4" failures="0" errors="3")");
  CHECK_CONTAINS(read("junit.xml"), "<error type=");
  CHECK_CONTAINS(read("report/index.html"), R"("name":"spring","verdict":"error")");
  CHECK(run_shell("ls -A spring").stdout_text.empty());
  check_exit_and_output(2, "animate test suite.json --junit broken.json", "will not write it");

  require_success("mkdir c && cp box.json broken.json c && cp ref/box_0003.png c/box.check.png");
  check_exit_and_output(2, "animate test c", "1 of 2 passed");
}

TEST_CASE_METHOD(SuiteFixture, "a run that fails early or is killed leaves no passing results") {
  const std::string command = GENERATE(
      "animate test malformed.json --junit junit.xml --report report",
      "animate test suite.json --junit junit.xml --report report --unknown-option",
      "animate test suite.json --tolerance x --junit junit.xml --report report",
      "animate test suite.json --junit junit.xml --report report --vectors unknown",
      "animate test long.json --junit junit.xml --report report & "
      "for i in $(seq 600); do grep -q unfinished junit.xml && break; sleep 0.05; done; kill -9 $!",
      "animate grade malformed.json . --report report", "animate malformed.json --report report",
      "animate compare absent ref --report report");
  CAPTURE(command);
  write("malformed.json", "[");
  write("long.json", R"({"cases": [{"scene": "s.json", "reference": "long/",
    "options": {"set": {"/animation/length": 100000}}}]})");
  require_success("animate test suite.json --update --junit junit.xml --report report");
  run_shell(command);
  CHECK_CONTAINS(read("report/index.html"), R"("verdict":"error")");
  CHECK_FALSE(read("report/index.html").contains(R"("verdict":"pass")"));
  if (command.contains("--junit")) CHECK_CONTAINS(read("junit.xml"), R"(errors="1")");
}

TEST_CASE_METHOD(SuiteFixture, "test preserves files that are not earlier results") {
  write("report/index.html", "mine");
  write("other.xml", "<testsuites/>");
  write("notes.txt", "mine");
  check_exit_and_output(2, "animate test absent.json --report report --junit other.xml", "absent");
  check_exit_and_output(2, "animate test suite.json --junit notes.txt", "will not replace it");
  CHECK(read("report/index.html") == "mine");
  CHECK(read("other.xml") == "<testsuites/>");
  CHECK(read("notes.txt") == "mine");
}

TEST_CASE_METHOD(SuiteFixture, "test replaces code points that XML forbids in JUnit") {
  write("suite.json", R"({"cases": [{"name": "a\uFFFF\uFFFE\u000B\uD83D\uDE00", "scene": "box.json",
    "reference": "box.png"}]})");
  require_success("animate test suite.json --update --junit junit.xml");
  CHECK_CONTAINS(read("junit.xml"), "name=\"a\uFFFD\uFFFD?\U0001F600\"");
}

TEST_CASE_METHOD(SuiteFixture, "test fails when automatically framed bounds change") {
  require_success("animate test suite.json --update");
  for (const std::string change : {"scale=100", "frame/o=[5,0,0]"}) {
    check_exit_and_output(1, "animate test suite.json --set /meshes/0/" + change, "bounds changed");
  }
  require_success("animate test suite.json --set /meshes/0/scale=1.0000002");
  require_success("animate test suite.json --set /meshes/0/scale=100 --update");
  require_success("animate test suite.json --set /meshes/0/scale=100");
}

TEST_CASE_METHOD(SuiteFixture, "test --update removes only the stale references of a clip") {
  write("suite.json", R"({"cases": [{"scene": "box.json", "reference": "ref/"},
    {"name": "still", "scene": "box.json", "reference": "ref/box_0099.png"}]})");
  require_success("animate test suite.json --update && cp ref/box_0000.png ref/other_0003.png");
  const std::string command = "animate test suite.json --set /animation/length=3";
  check_exit_and_output(1, command, "extra reference");
  check_exit_and_output(0, command + " --update", "removed ref/box_0003.png");
  CHECK(list_file_names("ref") ==
        "box_0000.png box_0001.png box_0002.png box_0099.png other_0003.png");
  require_success(command);
}

TEST_CASE_METHOD(SuiteFixture, "test --update stores a single color only with allow_blank") {
  const auto [options, expected_message] = GENERATE(table<std::string, std::string>(
      {{"--set /meshes/0/material/kd=black --set /background=black", "nothing is visible"},
       {"--set /lookat_camera/from=[0,0,0.8]", "single color"}}));
  const std::string command =
      "animate test suite.json --update --set /meshes/0/material/unlit=true " + options;
  check_exit_and_output(2, command, expected_message);
  CHECK_FALSE(path_exists(path() / "ref/box_0000.png"));
  write("suite.json",
        R"({"cases": [{"scene": "box.json", "reference": "ref/", "allow_blank": true}]})");
  check_exit_and_output(0, command, "4 references updated");
}

TEST_CASE_METHOD(SuiteFixture, "render --quiet keeps warnings") {
  check_exit_and_output(0, "animate box.json --quiet --set /meshes/0/colour=1", "warning: ");
}

TEST_CASE_METHOD(SuiteFixture, "compare follows symbolic links to directories except cycles") {
  require_success(
      R"(animate box.json --frames 0 --out linked && mkdir -p a b/sub && cp linked/* b/sub
    ln -s ../linked a/sub && ln -s ../a linked/cycle && ln -s .. a/parent)");
  check_exit_and_output(0, "animate compare a b", "1 image compared");
  check_exit_and_output(
      1, "animate box.json --frames 0 --wireframe --out b/sub && animate compare a b",
      "pixels off");
}

TEST_CASE_METHOD(CliFixture, "suites and records that release 1.0.0 wrote still open") {
  require_success("cp -r '" ANIMATE_SOURCE "/tests/release_1_0_0/.' .");
  check_exit_and_output(0, "animate test suite.json", "2 of 2 passed");
  require_success("animate box.json --out resumed --resume && animate compare expected resumed");

  const std::string changed_run = "animate test suite.json --set /meshes/0/material/kd=red";
  check_exit_and_output(1, changed_run, "the reference predates a release");
  require_success("animate test suite.json --update");
  const ProcessResult result = run_shell(changed_run);
  CHECK(result.exit_code == 1);
  CHECK_FALSE(result.stdout_text.contains("predates"));
}

}  // namespace
}  // namespace animate
