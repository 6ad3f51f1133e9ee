#include <xmmintrin.h>

#include <catch2/catch.hpp>
#include <thread>

#include "base/path_text.h"
#include "math/float_mode.h"
#include "platform/command_line.h"
#include "platform/depfile.h"
#include "platform/file_system.h"
#include "platform/folder_listing.h"
#include "platform/folders.h"
#include "platform/new_file.h"
#include "platform/run_files.h"
#include "platform/system.h"
#include "platform/windows/calls.h"
#include "support/files.h"

namespace posebake::test {
namespace {

using Catch::Contains;
namespace fs = std::filesystem;
using Names = std::vector<std::string>;

// As an editor or a game holds a file.
File hold(const fs::path& path, DWORD shared) {
  File file(
      reinterpret_cast<intptr_t>(CreateFileW(path.c_str(), GENERIC_READ, shared, nullptr, OPEN_EXISTING, 0, nullptr)));
  REQUIRE(file.is_open());
  return file;
}

}  // namespace

TEST_CASE("drives and shares keep their spelling, with forward slashes") {
  CHECK(path_text(fs::path("C:\\a") / "b") == "C:/a/b");
  CHECK(path_text(R"(\\?\C:\a)") == "C:/a");
  CHECK(path_text(R"(\\?\UNC\server\share\a)") == "//server/share/a");
  CHECK(path_text(normal_path(R"(\\server\share\a\..\.\b)")) == "//server/share/b");
  CHECK(path_text(joined_path("C:/a", "//server/share/b")) == "//server/share/b");
  CHECK(path_text(joined_path("//server/share", "D:/b")) == "D:/b");
  CHECK(path_text(absolute_path("//server/share/a")) == "//server/share/a");
  CHECK(path_text(absolute_path("c:\\a\\..\\b")) == "C:/b");
  CHECK(from_wide(native_path("//server/share/a/../b")) == R"(\\?\UNC\server\share\b)");
  CHECK(path_text(written_path("caf\xE9\\a.png")) == "caf\xC3\xA9/a.png");
  CHECK(depfile_text("C:\\a b\\x.glb", {R"(\\server\share\y.fbx)"}, {}, DepfileStyle::make) ==
        "C:/a\\ b/x.glb: \\\n  //server/share/y.fbx\n\n//server/share/y.fbx:\n");
}

TEST_CASE("a path of over 260 characters, in any script, is written, found, read and removed") {
  const Scratch scratch;
  const std::string part = std::string(100, 'a') + "\xC3\x9C\xE5\x8B\x95\xF0\x9F\x8F\x83";
  const fs::path path = scratch / part / part / part / "x.csv";
  write_file(path, "a\r\n\x1A\n");
  CHECK(read_file(path, 100) == "a\r\n\x1A\n");
  CHECK(glob_files(scratch.folder(), "**/*.csv") == Names{part + '/' + part + '/' + part + "/x.csv"});
  CHECK(RunFiles().remove(path));
  CHECK_FALSE(path_exists(path));
  for (fs::path folder = path.parent_path(); folder != scratch.folder(); folder = folder.parent_path())
    RemoveDirectoryW(native_path(folder).c_str());
}

TEST_CASE("names that differ only in case are one file, even before it is there") {
  const Scratch scratch;
  RunFiles files;
  const Output upper{scratch / "New/R\xC3\x9CN.glb", "one"}, lower{scratch / "new/r\xC3\xBCn.glb", "another"};
  files.add_output(upper);
  files.add_output(lower);
  CHECK_THROWS_WITH(files.check(upper), Contains("would be the same file"));
  CHECK_THROWS_WITH(files.check(lower), Contains("would be the same file"));
  files.add_input(scratch / "awaited.csv");
  CHECK_THROWS_WITH(files.check({scratch / "AWAITED.CSV"}), Contains("own inputs"));
  files.add_input_glob(scratch.folder(), "clips/*.glb");
  CHECK_THROWS_WITH(files.check({scratch / "Clips/a.glb"}), Contains("would match the glob"));
}

TEST_CASE("a short name is the file that it stands for") {
  const Scratch scratch;
  const fs::path input = scratch.write("a long folder/a long name.yaml", "kept");
  const fs::path brief =
      filled_text([&](wchar_t* buffer, DWORD room) { return GetShortPathNameW(input.c_str(), buffer, room); });
  if (brief.filename() == input.filename()) return skip("this volume has no short names");
  RunFiles files;
  files.add_input(input);
  CHECK_THROWS_WITH(files.check({brief}), Contains("own inputs"));
  CHECK(Location::of(brief.parent_path() / "new").real == Location::of(input.parent_path() / "new").real);
}

TEST_CASE("nothing goes to a device, a hidden stream or another name") {
  const Scratch scratch;
  const fs::path kept = scratch.write("kept.csv", "kept");
  for (const char* name : {"con", "nul", "aux.glb", "com1/a.glb", "kept.csv:b", "kept.csv.", "kept.csv ", "a|b.glb"}) {
    CHECK_THROWS_WITH(write_file(scratch / name, "new"), Contains("cannot have this name on Windows"));
    CHECK_THROWS_WITH(write_new_file(scratch / name, "new"), Contains("cannot have this name on Windows"));
    CHECK_THROWS_WITH(read_file(scratch / name, 100), Contains("no such file"));
  }
  write_file("nul", "asked for");
  CHECK(list_folder(scratch.folder()).files == Names{"kept.csv"});
  CHECK(contents(kept) == "kept");
}

TEST_CASE("a file that another program holds is replaced once it lets go, and else stays whole") {
  const Scratch scratch;
  const fs::path path = scratch.write("out", "old");
  File held = hold(path, FILE_SHARE_READ);
  CHECK_THROWS_WITH(write_file(path, "new"), Contains("cannot replace: another program has it open"));
  CHECK(contents(path) == "old");
  CHECK(list_folder(scratch.folder()).files == Names{"out"});
  const std::jthread letting_go([&] {
    Sleep(100);
    held = {};
  });
  write_file(path, "new");
  CHECK(contents(path) == "new");
}

TEST_CASE("a file that is being saved is read once that is over") {
  const Scratch scratch;
  const fs::path path = scratch.write("in", "saved");
  File held = hold(path, 0);
  CHECK_FALSE(file_identity(path).empty());
  const std::jthread letting_go([&] {
    Sleep(100);
    held = {};
  });
  CHECK(read_file(path, 100) == "saved");
}

TEST_CASE("a read-only file stays") {
  const Scratch scratch;
  const fs::path path = scratch.write("out", "old");
  SetFileAttributesW(path.c_str(), FILE_ATTRIBUTE_READONLY);
  CHECK_THROWS_WITH(write_file(path, "new"), Contains("it is read-only"));
  CHECK(contents(path) == "old");
  SetFileAttributesW(path.c_str(), FILE_ATTRIBUTE_NORMAL);
}

TEST_CASE("wildcards are expanded in any case, and a word that matches nothing stays") {
  const Scratch scratch;
  for (const char* name : {"a/RUN.FBX", "a/idle.fbx", "a/idle.fbxx", "a/.hidden.fbx", "b/walk.fbx"})
    scratch.write(name, "");
  const std::string top = path_text(scratch.folder());
  CHECK(with_wildcards_expanded({top + "\\?\\*.fbx", "*.none", top + "/*"}) ==
        Names{top + "/a/RUN.FBX", top + "/a/idle.fbx", top + "/b/walk.fbx", "*.none", top + "/a", top + "/b"});
}

TEST_CASE("a host's floating-point mode is set aside, and given back") {
  constexpr unsigned usual = 0x1F80, flushing_and_truncating = 0xFFC0, flags = 0x3F;
  const FloatMode restore;
  _mm_setcsr(flushing_and_truncating);
  {
    const FloatMode ours;
    CHECK((_mm_getcsr() & ~flags) == usual);
  }
  CHECK((_mm_getcsr() & ~flags) == flushing_and_truncating);
}

TEST_CASE("a thread's own objects are whole when they are destroyed") {
  static int seen = 0;
  struct Watched {
    std::array<volatile int, 16> values{};
    ~Watched() {
      // These would be given its memory, were that free.
      const std::vector<std::vector<int>> others(200, std::vector<int>(18, -1));
      seen = values[0] + values[8];
    }
  };
  std::thread([] {
    thread_local Watched watched;
    watched.values[0] = 3;
    watched.values[8] = 4;
  }).join();
  CHECK(seen == 7);
}

}  // namespace posebake::test
