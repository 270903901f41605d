#pragma once

#include <sys/wait.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "tests/support/catch.hpp"

namespace animate {

struct ProcessResult {
  int exit_code = 0;
  std::string stdout_text;
  std::string stderr_text;

  nlohmann::json json() const { return nlohmann::json::parse(stdout_text); }
};

// A directory in which to run the real program. It starts with a small scene, s.json, of 12 frames.
class CliFixture : public TemporaryDirectory {
 public:
  CliFixture() {
    write(
        "s.json",
        R"({"lookat_camera": {"from": [1, 1.5, 4]}, "image_width": 160, "image_height": 120, "lights": "auto",
      "animation": {"length": 12}, "surfaces": [{"radius": 0.5, "material": {"kd": "gold"}}],
      "meshes": [{"cloth": {"columns": 9, "rows": 9}, "frame": {"o": [0, 0.6, 0], "y": [0, 0, -1], "z": [0, 1, 0]}, "material": {"kd": "teal"}}]})");
  }

  // Runs shell commands, in which `animate` is the program and $data the test data.
  ProcessResult run_shell(const std::string& commands) const {
    const std::string script = std::format(
        "cd '{}' && data='{}' && PATH='{}':$PATH && ({}\n) >.out 2>.err", path().string(),
        get_test_data_directory().string(), Path(ANIMATE_PROGRAM).parent_path().string(), commands);
    // NOLINTNEXTLINE(bugprone-command-processor): the commands are shell scripts
    const int status = std::system(script.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read(".out"), read(".err")};
  }

  // The same, for commands that must succeed.
  ProcessResult require_success(const std::string& commands) const {
    ProcessResult result = run_shell(commands);
    INFO(commands << '\n' << result.stdout_text << result.stderr_text);
    REQUIRE(result.exit_code == 0);
    return result;
  }

  void check_exit_and_output(int exit_code, const std::string& commands,
                             const std::string& message) const {
    const ProcessResult result = run_shell(commands);
    INFO(commands);
    CHECK(result.exit_code == exit_code);
    CHECK_CONTAINS(result.stdout_text + result.stderr_text, message);
  }
};

}  // namespace animate
