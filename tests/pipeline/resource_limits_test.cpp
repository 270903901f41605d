#include "core/base/resource_limits.hpp"
#include "tests/support/catch.hpp"

namespace animate {
namespace {

TEST_CASE("read_cgroup_cpu_limit returns the smallest v2 quota of the ancestors") {
  const TemporaryDirectory root;
  CHECK_FALSE(read_cgroup_cpu_limit(root.path()).has_value());
  root.write("proc/self/cgroup", "0::/jobs/job:7/step\n");
  root.write("proc/self/mountinfo",
             "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
             "30 22 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n");
  root.write("sys/fs/cgroup/jobs/job:7/step/cpu.max", "max 100000\n");
  root.write("sys/fs/cgroup/jobs/other/cpu.max", "100000 100000\n");
  CHECK_FALSE(read_cgroup_cpu_limit(root.path()).has_value());
  root.write("sys/fs/cgroup/jobs/job:7/cpu.max", "600000 100000\n");
  CHECK(read_cgroup_cpu_limit(root.path()) == 6);
  root.write("sys/fs/cgroup/jobs/cpu.max", "250000 100000\n");
  CHECK(read_cgroup_cpu_limit(root.path()) == 3);
  root.write("sys/fs/cgroup/cpu.max", "1000 100000\n");
  CHECK(read_cgroup_cpu_limit(root.path()) == 1);
}

TEST_CASE("read_cgroup_cpu_limit reads a v1 quota under a container's mount root") {
  const TemporaryDirectory root;
  root.write("proc/self/cgroup", "4:cpuset:/other\n3:cpu,cpuacct:/docker/a/job\n0::/\n");
  root.write("proc/self/mountinfo",
             "31 22 0:27 /docker/a /sys/fs/cgroup/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct\n"
             "32 22 0:28 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw\n");
  const auto write_quota = [&](const Path& cgroup, std::string_view quota) {
    root.write("sys/fs/cgroup/cpu,cpuacct" / cgroup / "cpu.cfs_quota_us", quota);
    root.write("sys/fs/cgroup/cpu,cpuacct" / cgroup / "cpu.cfs_period_us", "100000\n");
  };
  write_quota("job", "-1\n");
  CHECK_FALSE(read_cgroup_cpu_limit(root.path()).has_value());
  write_quota("", "400000\n");
  CHECK(read_cgroup_cpu_limit(root.path()) == 4);
  write_quota("job", "200000\n");
  CHECK(read_cgroup_cpu_limit(root.path()) == 2);
  root.write("proc/self/cgroup", "3:cpu,cpuacct:/outside/job\n");
  CHECK(read_cgroup_cpu_limit(root.path()) == 4);
}

}  // namespace
}  // namespace animate
