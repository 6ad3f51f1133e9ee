#include "platform/temporary_file.h"

#include <fmt/core.h>

#include <random>

#include "platform/folder_listing.h"

namespace posebake {
namespace {

constexpr std::string_view temporary_prefix = ".posebake-";
constexpr std::string_view temporary_suffix = ".tmp";

// Random, since machines that share a folder can share process numbers too.
uint64_t random_number() {
  thread_local std::mt19937_64 random(uint64_t{std::random_device{}()} << 32 | std::random_device{}());
  return random();
}

}  // namespace

TemporaryFile::TemporaryFile(const std::filesystem::path& folder, std::error_code& problem) {
  do {
    path_ = folder / fmt::format("{}{:016x}{}", temporary_prefix, random_number(), temporary_suffix);
    problem = create();
  } while (problem == std::errc::file_exists);
}

void TemporaryFile::remove_abandoned(const std::filesystem::path& folder,
                                     const std::function<bool(const std::filesystem::path&)>& may_go) {
  for (const std::string& name : list_folder_if_readable(folder).files) {
    if (name.starts_with(temporary_prefix) && name.ends_with(temporary_suffix) && may_go(folder / name))
      remove_unless_locked(folder / name);
  }
}

}  // namespace posebake
