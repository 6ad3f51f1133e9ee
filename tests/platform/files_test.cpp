#include "support/files.h"

#include <catch2/catch.hpp>
#include <random>

#include "platform/folders.h"
#include "platform/run_files.h"
#include "platform/system.h"

namespace posebake::test {
namespace {

using Catch::Contains;
namespace fs = std::filesystem;

size_t entries_in(const fs::path& folder) {
  return std::distance(fs::directory_iterator(folder), fs::directory_iterator());
}

}  // namespace

TEST_CASE("in a program, whatever was read is safe from any way of writing or removing") {
  const Scratch scratch;
  const fs::path early = scratch.write("early", "kept"), late = scratch.write("late", "kept");
  const fs::path own = scratch.write("own", "old");
  RunFiles files(RunFiles::Scope::program);
  read_file(early, 100);
  CHECK_THROWS_WITH(write_file(early, ""), Contains("own inputs"));
  CHECK_FALSE(files.remove(early));
  {
    OutputFile out(late);
    read_file(late, 100);
    CHECK_THROWS_WITH(out.commit(), Contains("own inputs"));
  }
  {
    const ReadingOutput reading(own);
    read_file(own, 100);
  }
  write_file(own, "new");
  CHECK_THROWS_WITH(write_file(own, "again"), Contains("two outputs need two names"));
  CHECK(contents(early) + contents(late) + contents(own) == "keptkeptnew");
  CHECK(entries_in(scratch.folder()) == 3);
}

TEST_CASE("two outputs of one file both fail, but equal goldens may be hard links") {
  const Scratch scratch;
  fs::create_hard_link(scratch.write("a", "old"), scratch / "b");
  const bool of_jobs = GENERATE(false, true);
  RunFiles files;
  const Output a{scratch / "a", "one", "", of_jobs}, b{scratch / "b", "another", "", of_jobs};
  files.add_output(a);
  files.add_output(b);
  if (of_jobs) {
    write_file(files, a, "1");
    write_file(files, b, "2");
    CHECK(contents(a.path) + contents(b.path) == "12");
  } else {
    CHECK_THROWS_WITH(files.check(a), Contains("one and another would be the same file"));
    CHECK_THROWS_WITH(files.check(b), Contains("another and one would be the same file"));
  }
}

TEST_CASE("slow inputs are sought only when a file that is not ours is at stake") {
  const Scratch scratch;
  RunFiles files;
  int searches = 0;
  files.add_inputs_when_needed([&] {
    ++searches;
    return Paths{scratch / "buffer"};
  });
  files.check({scratch / "new.csv", "it", "csv"});
  files.check({scratch.write("old.csv", "frame,time,joint,tx\n"), "it", "csv"});
  CHECK(searches == 0);
  CHECK_THROWS_WITH(files.check({scratch.write("buffer", "numbers"), "it", "csv"}), Contains("own inputs"));
  files.check({scratch.write("notes", "words"), "it", "csv"});
  CHECK(searches == 1);
}

TEST_CASE("what a killed run left is removed, even if it is empty and new, and what is in use stays") {
  const Scratch scratch;
  OutputFile running(scratch / "first");
  scratch.write(".posebake-0123456789abcdef.tmp", "");
  write_file(scratch / "second", "");
  running.commit();
  CHECK(entries_in(scratch.folder()) == 2);
}

TEST_CASE("a folder that cannot be made is reported with its cause") {
  const Scratch scratch;
  scratch.write("file", "");
  CHECK_THROWS_WITH(write_file(scratch / "file/deep/out", ""), Contains("cannot make its folder: Not a directory"));
}

TEST_CASE("a path fits a glob exactly if the glob finds it") {
  const Scratch scratch;
  const std::vector<std::string> paths{"a.x", "b.y", ".h.x", "a/a.x", "a/b/b.x", "a/.h/a.x", "b/a/b/a.y"};
  for (const std::string& path : paths) scratch.write(path, "");
  const std::vector<std::string> folders{"*", "**", "a", "?", ".h"}, names{"*", "**", "*.x", "a.?", ".*"};
  std::mt19937 random(12);
  for (int trial = 0; trial < 200; ++trial) {
    std::string pattern;
    for (size_t depth = random() % 4; depth > 0; --depth) pattern += folders[random() % folders.size()] + '/';
    pattern += names[random() % names.size()];
    const std::vector<std::string> found = glob_files(scratch.folder(), pattern);
    for (const std::string& path : paths) {
      INFO(pattern << " and " << path);
      REQUIRE(fits_glob(pattern, path) == (std::count(found.begin(), found.end(), path) == 1));
    }
  }
}

TEST_CASE("a file's identity changes when it is saved, even at the same size and time") {
  const Scratch scratch;
  const fs::path path = scratch / "graph.yaml";
  CHECK(file_identity(path).empty());
  const auto before = std::chrono::system_clock::now() - std::chrono::seconds(2);
  write_file(path, "one");
  CHECK(written_since(path, before));
  CHECK_FALSE(written_since(path, before + std::chrono::hours(1)));
  const std::string first = file_identity(path);
  CHECK(file_identity(path) == first);
  const fs::file_time_type time = fs::last_write_time(path);
  write_file(path, "two");
  fs::last_write_time(path, time);
  CHECK(file_identity(path) != first);
}

}  // namespace posebake::test
