#include <catch2/catch.hpp>

#include "platform/windows_names.h"

namespace posebake::test {

// The names are those of Microsoft's "Naming Files, Paths, and Namespaces".
TEST_CASE("a name that Windows would change, hide or send to a device has a fault") {
  using Catch::Contains;
  for (const char* path : {"con", "out/NUL", "./nul", "nul.glb", "Aux.tar.gz", "prn .csv", "com1/a.glb", "C:/LPT9.fbx",
                           "com\xC2\xB2", "CONOUT$", "C:con", "//./COM1", "//./C:"})
    CHECK_THAT(windows_name_fault(path), Contains("device"));
  for (const char mark : std::string_view("<>:\"|?*"))
    CHECK_THAT(windows_name_fault(std::string("C:/run") + mark + "fast.glb"), Contains(std::string("has a ") + mark));
  CHECK_THAT(windows_name_fault("out/a:b.glb"), Contains("has a :"));
  CHECK_THAT(windows_name_fault("a\tb"), Contains("control character"));
  CHECK_THAT(windows_name_fault("run.glb."), Contains("ends with a dot"));
  CHECK_THAT(windows_name_fault("out /run.glb"), Contains("ends with a space"));
}

TEST_CASE("names that only look like those have none") {
  for (const char* path : {"console.glb", "a.con", "null", "com10", "com", "lpt.glb", ".nul", "../a/./b", "C:/a b/",
                           "c:a", "//server/share$/a.glb", "\xE5\x8B\x95.glb", "-", "nul", "//./pipe/a:b"}) {
    INFO(path);
    CHECK(windows_name_fault(path).empty());
  }
}

TEST_CASE("only a whole path names a stream") {
  using Kind = WindowsStream::Kind;
  for (const char* path : {"nul", "NUL", "//./nul", "/dev/null"})
    CHECK(windows_stream_named(path).kind == Kind::null_device);
  for (const char* path : {"out/nul", "nul.csv", "dev/stdout", "/dev/fd/", "/dev/fd/1x", "/dev/fd/-1", "//./pipes"})
    CHECK(windows_stream_named(path).kind == Kind::none);
  CHECK(windows_stream_named("//./PIPE/poses").kind == Kind::pipe);
  CHECK(windows_stream_named("/dev/stdin").descriptor == 0);
  CHECK(windows_stream_named("/dev/stderr").descriptor == 2);
  CHECK(windows_stream_named("/dev/fd/3").descriptor == 3);
}

}  // namespace posebake::test
