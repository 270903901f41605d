#include "tests/cli/cli_fixture.hpp"

namespace animate {
namespace {

constexpr std::string_view cpu_description = "the built-in CPU rasterizer";

TEST_CASE_METHOD(CliFixture, "the CPU device loads no EGL library") {
  const ProcessResult result =
      require_success("LD_DEBUG=files animate s.json --frames 0 --device cpu --json");
  CHECK(result.json()["device"] == cpu_description);
  CHECK_CONTAINS(result.stderr_text, "libtbb");
  CHECK_FALSE(result.stderr_text.contains("libEGL"));
}

TEST_CASE_METHOD(CliFixture, "without an OpenGL driver auto renders on the CPU and warns once") {
  // The first hides every driver, and the second replaces the EGL library with an invalid file.
  const std::string environment = GENERATE("__EGL_VENDOR_LIBRARY_FILENAMES=/nowhere.json",
                                           "LD_LIBRARY_PATH=.:$LD_LIBRARY_PATH");
  write("libEGL.so.1", "");
  const ProcessResult result =
      require_success(environment + " animate s.json --device auto --out a --json");
  CHECK(result.json()["device"] == cpu_description);
  CHECK(result.json()["warnings"].size() == 1);
  CHECK_CONTAINS(result.stderr_text, "--device cpu");
  require_success(
      "animate s.json --device cpu --out b --threads 1 && cmp a/s_0011.png b/s_0011.png");
  check_exit_and_output(0, environment + " animate devices", "cpu: ");
  CHECK(run_shell(environment + " animate s.json --device software").exit_code == 3);
}

TEST_CASE_METHOD(CliFixture,
                 "the option overrides a suite's device which overrides the environment") {
  const auto write_suite = [&](std::string_view device) {
    write("suite.json",
          std::format(R"({{{} "cases": [{{"scene": "s.json", "reference": "a.png"}}]}})", device));
  };
  const auto uses_cpu = [&](const std::string& environment, const std::string& options) {
    return require_success("ANIMATE_DEVICE=" + environment +
                           " animate test suite.json --update --json " + options)
               .json()["device"] == cpu_description;
  };
  write_suite("");
  CHECK(uses_cpu("cpu", ""));
  CHECK_FALSE(uses_cpu("", ""));
  check_exit_and_output(2, "ANIMATE_DEVICE=gpu animate s.json", "ANIMATE_DEVICE: \"gpu\" is not");
  write_suite(R"("device": "cpu",)");
  CHECK(uses_cpu("software", ""));
  CHECK_FALSE(uses_cpu("cpu", "--device software"));
  write_suite(R"("device": "gpu",)");
  check_exit_and_output(2, "animate test suite.json", "/device");
}

}  // namespace
}  // namespace animate
