#include <csignal>
#include <set>

#include "tests/cli/cli_fixture.hpp"

namespace animate {
namespace {

constexpr const char* long_run = "animate s.json --set /animation/length=100000 --quiet";

TEST_CASE_METHOD(CliFixture, "a signal leaves only complete frames and resume finishes them") {
  const std::string signal = GENERATE("INT", "TERM", "KILL");
  const ProcessResult result = run_shell(
      std::format("{} & until [ -e frames/s_0020.png ]; do sleep 0.01; done; kill -{} $!; wait $!",
                  long_run, signal));
  CHECK(result.exit_code > 128);
  require_success("animate compare frames frames");
  if (signal != "KILL") {
    CHECK_FALSE(require_success("ls -A frames").stdout_text.contains(".part"));
  }
  CHECK(require_success(std::format("{} --frames 0-9 --resume --json", long_run))
            .json()["scenes"][0]["skipped"] > 0);
}

TEST_CASE_METHOD(CliFixture, "an interrupted video preserves the existing file") {
  write("v.mp4", "earlier");
  run_shell(std::format(
      "{} --out v.mp4 & until ls .*.part; do sleep 0.01; done; kill -INT $!; wait $!", long_run));
  CHECK(read("v.mp4") == "earlier");
  CHECK(run_shell("ls .*.part").exit_code != 0);
}

// Starts `command`, and sends it SIGTERM once `condition` holds, then SIGKILL after one second.
std::string format_termination_script(std::string_view command, std::string_view condition) {
  return std::format(
      "{} & pid=$!; until {} || ! kill -0 $pid; do sleep 0.01; done; kill -TERM $pid; "
      "(sleep 1; kill -KILL $pid) & watchdog=$!; wait $pid; code=$?; kill $watchdog; exit $code",
      command, condition);
}

TEST_CASE_METHOD(CliFixture, "SIGTERM exits within a second during one long frame") {
  const std::string command =
      "animate s.json -f last --out v.mp4 --set /animation/simsteps=1000000 "
      "--set /meshes/0/cloth/columns=100 --set /meshes/0/cloth/rows=100";
  write("fake/ffmpeg",
        "#!/bin/sh\nfor last; do :; done\necho half > \"${last#file:}\"\nexec cat\n");
  CHECK(run_shell("chmod +x fake/ffmpeg; PATH=fake:$PATH; " +
                  format_termination_script(command, "ls .*.part"))
            .exit_code == 128 + SIGTERM);
  CHECK(run_shell("ls .*.part").exit_code != 0);
}

TEST_CASE_METHOD(CliFixture, "SIGTERM kills a stalled ffmpeg and its descendants") {
  // Two frames fit in the pipe, so the program blocks in waitid instead of write.
  const std::string frames = GENERATE("0-1", "all");
  write("v.mp4", "earlier");
  write("fake/ffmpeg",
        "#!/bin/sh\ntrap '' TERM\nfor last; do :; done\necho half > \"${last#file:}\"\n"
        "sleep 60 &\nsleep 0.5\necho $$ $! > pids\nwait\n");
  const std::string command = std::format("{} --out v.mp4 --frames {}", long_run, frames);
  CHECK(run_shell("chmod +x fake/ffmpeg; PATH=fake:$PATH; " +
                  format_termination_script(command, "[ -s pids ]"))
            .exit_code == 128 + SIGTERM);
  CHECK(read("v.mp4") == "earlier");
  CHECK(run_shell("ls .*.part").exit_code != 0);
  // An orphan stays a zombie until process 1 reaps it.
  require_success(
      "sleep 0.2; for pid in $(cat pids); do ! grep -s '^State:.[^Z]' /proc/$pid/status || exit 1; "
      "done");
}

TEST_CASE_METHOD(CliFixture, "an ffmpeg that exits 0 without output preserves the existing file") {
  const std::string action = GENERATE(":", ": > \"${last#file:}\"");
  write("v.mp4", "earlier");
  write("fake/ffmpeg", "#!/bin/sh\nfor last; do :; done\ncat > /dev/null\n" + action + "\n");
  check_exit_and_output(3, "chmod +x fake/ffmpeg; PATH=fake:$PATH animate s.json --out v.mp4",
                        "wrote no output");
  CHECK(read("v.mp4") == "earlier");
  CHECK(run_shell("ls .*.part").exit_code != 0);
}

TEST_CASE_METHOD(CliFixture, "resource limits reduce the thread count or exit 3") {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  WARN("skipped: sanitizers reserve more address space than the limits allow");
#else
  check_exit_and_output(0, "prlimit --data=4000000000 animate s.json --threads 1024",
                        "using 15 threads");
  CHECK(list_files(path() / "frames", ".png").size() == 12);
  // The default stack size exceeds the address space, so no thread can start.
  CHECK(run_shell("prlimit --stack=4000000000 --as=3000000000 animate s.json --json")
            .json()["exit_code"] == 3);
#endif
}

TEST_CASE_METHOD(CliFixture, "a scene that fails to load or diverges does not stop the others") {
  write("broken.json", "{");
  require_success(
      R"(sed 's/"length": 12/"length": 12, "simsteps": 1/; s/"rows": 9/"rows": 9, "ks": 1e6/' s.json > unstable.json
    animate s.json --out ref)");
  const std::string options = GENERATE("", "--reference ref");
  const ProcessResult result =
      run_shell("animate broken.json unstable.json s.json --report report --json " + options);
  CHECK(result.exit_code == 2);
  CHECK_CONTAINS(result.stderr_text, "broken.json: line 1");
  CHECK_CONTAINS(result.stderr_text, "diverged at frame");
  const auto json = result.json();
  CHECK(json["scenes"][0]["verdict"] == "error");
  CHECK(json["scenes"][1]["verdict"] == "error");
  CHECK(json["scenes"][2]["rendered"] == 12);
  if (!options.empty()) {
    CHECK(json["cases"][0]["verdict"] == "error");
    CHECK(json["cases"][1]["verdict"] == "error");
    CHECK(json["cases"][2]["verdict"] == "pass");
  }
  CHECK_CONTAINS(read("report/index.html"), "diverged at frame");
  require_success("cmp ref/s_0011.png frames/s_0011.png && test -e frames/unstable_0000.png");
}

TEST_CASE_METHOD(CliFixture, "slurm-render maps a retried task to its original part") {
  const auto get_arguments = [&](int task, const std::string& variables) {
    return require_success(std::format("ANIMATE=echo SLURM_ARRAY_TASK_ID={} {} '" ANIMATE_SOURCE
                                       "/tools/slurm-render'",
                                       task, variables))
        .stdout_text;
  };
  const int first_task = GENERATE(0, 1);
  std::set<std::string> parts;
  for (int task = first_task; task < first_task + 3; ++task) {
    const std::string arguments = get_arguments(
        task,
        std::format("SLURM_ARRAY_TASK_COUNT=3 SLURM_ARRAY_TASK_MIN={} SLURM_ARRAY_TASK_MAX={}",
                    first_task, first_task + 2));
    CHECK(arguments ==
          get_arguments(task, std::format("ANIMATE_PARTS=3 SLURM_ARRAY_TASK_COUNT=1 "
                                          "SLURM_ARRAY_TASK_MIN={0} SLURM_ARRAY_TASK_MAX={0}",
                                          task)));
    parts.insert(arguments.substr(0, arguments.find(" --threads")));
  }
  CHECK(parts == std::set<std::string>{"--frames 1/3", "--frames 2/3", "--frames 3/3"});
}

TEST_CASE_METHOD(CliFixture, "a write that fails exits 3 and preserves existing frames") {
  require_success("animate s.json && cp -r frames before");
  check_exit_and_output(3, "ulimit -f 1; MESA_SHADER_CACHE_DISABLE=true animate s.json --wireframe",
                        "cannot write frames/s_");
  require_success("diff -r frames before");
  check_exit_and_output(3, "animate s.json --out s.json/inside", "cannot write");
  check_exit_and_output(3, "animate info s.json > /dev/full", "standard output");
}

TEST_CASE_METHOD(CliFixture, "a closed pipe does not stop the work") {
  require_success("animate s.json --json | true");
  CHECK(list_files(path() / "frames", ".png").size() == 12);
}

TEST_CASE_METHOD(CliFixture, "a missing or killed ffmpeg exits 3 and leaves no video") {
  check_exit_and_output(3, "PATH=/nowhere " ANIMATE_PROGRAM " s.json --out v.mp4",
                        "install the package ffmpeg");
  write("fake/ffmpeg",
        "#!/bin/sh\nfor last; do :; done\necho half > \"${last#file:}\"\nhead -c 1000 > "
        "/dev/null\nkill -9 $$\n");
  check_exit_and_output(3, "chmod +x fake/ffmpeg; PATH=fake:$PATH animate s.json --out v.mp4",
                        "killed by signal 9");
  CHECK(list_file_names(".") == "fake s.json");
  CHECK(run_shell("ls .*.part").exit_code != 0);
}

TEST_CASE_METHOD(CliFixture,
                 "a video that cannot be written to its end preserves the existing file") {
  const std::string video = GENERATE("v.mp4", "v.webm", "v.gif");
  require_success("animate s.json --out " + video);
  const std::string original_bytes = read(video);
  // The size limit would also apply to Mesa's shader cache and to ffmpeg's log in the capture file.
  check_exit_and_output(3,
                        "ulimit -f 2; MESA_SHADER_CACHE_DISABLE=true animate s.json --json --out " +
                            video + " 2>/dev/null",
                        "cannot write " + video + ": ffmpeg");
  CHECK(read(video) == original_bytes);
}

TEST_CASE_METHOD(CliFixture, "render preserves symlinks and FIFOs and unrelated HTML files") {
  require_success(
      R"(echo old > real.png && chmod 600 real.png && ln -s real.png link.png && mkfifo pipe.png
    animate s.json --frames 0 --out link.png && test -L link.png && test $(stat -c %a real.png) = 600 &&
    { timeout 60 cat pipe.png > piped.png & } && animate s.json --frames 0 --out pipe.png && wait &&
    test -p pipe.png && cmp real.png piped.png)");
  check_exit_and_output(2, "animate s.json --frames 0 --out link.png --reference real.png",
                        "will not write it");
  check_exit_and_output(2, "echo mine > index.html; animate s.json --report .",
                        "not an earlier report");
}

TEST_CASE_METHOD(CliFixture, "bad usage is reported as JSON too") {
  CHECK(run_shell("animate s.json --bogus --json").json()["exit_code"] == 2);
}

TEST_CASE_METHOD(CliFixture, "a simulation that diverges exits 2") {
  check_exit_and_output(2,
                        "animate s.json --set /animation/simsteps=1 --set /meshes/0/cloth/ks=1e6",
                        "diverged at frame");
  CHECK_FALSE(path_exists(path() / "frames/s_0011.png"));
}

TEST_CASE_METHOD(CliFixture, "memory does not grow with the frame count") {
#ifdef __SANITIZE_ADDRESS__
  WARN("skipped: AddressSanitizer quarantines freed memory");
#else
  const auto measure_peak_kilobytes = [&](int frames) {
    return std::stoi(
        require_success(std::format("/usr/bin/time -f %M animate s.json -r 24 --threads 2 "
                                    "--springs --quiet --set /animation/simsteps=20 "
                                    "--set /meshes/0/cloth/pins=top --set /animation/length={}",
                                    frames))
            .stderr_text);
  };
  const int baseline_kilobytes = measure_peak_kilobytes(200);
  CHECK(measure_peak_kilobytes(5000) < baseline_kilobytes + 8000);
#endif
}

}  // namespace
}  // namespace animate
