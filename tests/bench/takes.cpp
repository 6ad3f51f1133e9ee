// Reads a file, or each file of a folder, converts all its takes, and prints the time that took as a line of JSON.
//
//   bench_takes FILE|FOLDER
#include <fmt/core.h>

#include <chrono>
#include <cstdio>

#include "formats/import.h"
#include "formats/scene/scene.h"

using namespace posebake;

namespace {

size_t convert_takes(const std::filesystem::path& path) {
  const auto scene = import_scene(path);
  Warnings warnings;
  for (size_t take = 0; take < scene->takes.size(); ++take) scene->take(take, warnings);
  return scene->takes.size();
}

}  // namespace

int main(int count, char** arguments) try {
  if (count != 2) throw Error({}, "usage: bench_takes FILE|FOLDER");
  const auto start = std::chrono::steady_clock::now();
  size_t takes = 0;
  if (std::filesystem::is_directory(arguments[1])) {
    for (const auto& file : std::filesystem::directory_iterator(arguments[1])) takes += convert_takes(file.path());
  } else {
    takes = convert_takes(arguments[1]);
  }
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  fmt::print("{{\"takes\": {}, \"ms\": {:.3f}}}\n", takes, time.count());
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
