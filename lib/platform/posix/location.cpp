#include "platform/location.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <charconv>
#include <vector>

#include "base/text.h"
#include "platform/file.h"

namespace posebake {
namespace {

constexpr int most_links = 40;  // as in Linux

// The number, if this is an entry of the folder in which the process sees its own descriptors; else -1.
int descriptor_named(const std::string& folder, const std::string& name) {
  if (!folder.ends_with("/fd")) return -1;
  if (folder != "/dev/fd" && !folder.starts_with(fmt::format("/proc/{}/", getpid()))) return -1;
  int number = -1;
  const char* end = name.data() + name.size();
  return std::from_chars(name.data(), end, number).ptr == end ? number : -1;
}

void push_parts(std::string_view path, std::vector<std::string>& pending) {
  const std::vector<std::string_view> parts = split(path, '/');
  for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
    if (!part->empty() && *part != ".") pending.emplace_back(*part);
  }
}

// std::filesystem::weakly_canonical stops at a dangling link, follows no link after a missing folder's `..`, and goes
// through /dev/stdout to the file behind it.
void follow_links(const std::string& path, Location& location) {
  std::string& real = location.real;
  std::error_code problem;
  if (!path.starts_with('/')) real = std::filesystem::current_path(problem).string();
  if (problem) real = ".";
  if (real == "/") real.clear();
  std::vector<std::string> pending;
  push_parts(path, pending);
  for (int links = 0; !pending.empty();) {
    const std::string part = std::move(pending.back());
    pending.pop_back();
    if (part == "..") {
      real.erase(std::min(real.rfind('/'), real.size()));
      continue;
    }
    if (pending.empty()) location.descriptor = descriptor_named(real, part);
    const size_t folder_size = real.size();
    real.append("/").append(part);
    struct stat status {};
    if (location.descriptor >= 0 || lstat(real.c_str(), &status) != 0 || !S_ISLNK(status.st_mode)) continue;
    location.loops = ++links > most_links;
    if (location.loops) return;
    const std::string target = std::filesystem::read_symlink(real, problem).string();
    real.resize(target.starts_with('/') ? 0 : folder_size);
    push_parts(target, pending);
  }
  if (real.empty()) real = "/";
}

}  // namespace

Location Location::of(const std::filesystem::path& path) {
  Location location;
  follow_links(path.string(), location);
  FileStatus status = location.descriptor >= 0 ? status_of_descriptor(location.descriptor) : status_of(location.real);
  // The path as given comes last for links that only the kernel can follow, as to another process's pipe.
  if (status.kind == Kind::nothing && location.real.starts_with("/proc/")) {
    status = status_of(path);
    if (status.kind != Kind::nothing) location.real = path.string();
  }
  status.describe(location);
  return location;
}

}  // namespace posebake
