#include <catch2/catch.hpp>

#include "platform/location.h"
#include "platform/system.h"
#include "support/files.h"

namespace posebake::test {

using Catch::Contains;
namespace fs = std::filesystem;

TEST_CASE("every spelling of a path leads to one place, even before the file is there") {
  const Scratch scratch;
  scratch.write("a/b/other", "");
  fs::create_directory_symlink("a/b", scratch / "down");
  fs::create_symlink("down/../file", scratch / "dangling");
  fs::create_symlink(scratch / "dangling", scratch / "twice");
  const std::string real = fs::canonical(scratch / "a") / "file";
  for (const char* spelling : {"a/file", "./a//file", "down/../file", "dangling", "twice", "none/../twice"})
    CHECK(Location::of(scratch / spelling).real == real);
  fs::create_symlink("loop", scratch / "loop");
  CHECK_THROWS_WITH(write_file(scratch / "loop", ""), Contains("leads back to itself"));
  CHECK(Location::of("/dev/stderr").descriptor == 2);
}

TEST_CASE("a dangling link is followed, and stays a link") {
  const Scratch scratch;
  fs::create_symlink("far/target.csv", scratch / "link.csv");
  write_file(scratch / "link.csv", "new");
  CHECK(fs::is_symlink(scratch / "link.csv"));
  CHECK(contents(scratch / "far/target.csv") == "new");
}

TEST_CASE("the strictest quota of the control groups counts, rounded up") {
  const Scratch root;
  CHECK(cpu_quota(root.folder()) == 0);
  SECTION("version 2") {
    root.write("proc/self/cgroup", "0::/pod/box\n");
    root.write("sys/fs/cgroup/pod/box/cpu.max", "max 100000\n");
    CHECK(cpu_quota(root.folder()) == 0);
    root.write("sys/fs/cgroup/cpu.max", "800000 100000\n");
    root.write("sys/fs/cgroup/pod/cpu.max", "250000 100000\n");
    CHECK(cpu_quota(root.folder()) == 3);
  }
  SECTION("version 1, seen from inside a container") {
    root.write("proc/self/cgroup", "4:cpuset:/docker/1\n3:cpu,cpuacct:/docker/1\n");
    root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    CHECK(cpu_quota(root.folder()) == 0);
    root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
    CHECK(cpu_quota(root.folder()) == 1);
  }
}

}  // namespace posebake::test
