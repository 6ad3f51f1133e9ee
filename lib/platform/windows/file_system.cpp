#include "platform/file_system.h"

#include "base/path_text.h"
#include "platform/windows/calls.h"

namespace posebake {

std::filesystem::path working_folder() { return absolute_path("."); }

std::filesystem::path absolute_path(const std::filesystem::path& path) {
  const std::wstring native = native_path(path.empty() ? "." : path);
  // Windows cannot be asked about a name that is unfit for it, but it is still named in messages.
  if (native.empty()) return path.empty() || path == "." ? path : joined_path(working_folder(), path);
  std::string text = with_forward_slashes(from_wide(native));
  // A shell may have been told `cd c:\`.
  if (text[1] == ':') text[0] &= ~0x20;
  return written_path(text);
}

std::string comparable_name(std::string name) {
  std::wstring wide = to_wide(name);
  const int size = static_cast<int>(wide.size());
  // Without linguistic rules, this is the file system's own table.
  if (LCMapStringEx(LOCALE_NAME_INVARIANT, LCMAP_UPPERCASE, wide.data(), size, wide.data(), size, nullptr, nullptr,
                    0) == 0)
    return name;
  return from_wide(wide);
}

std::error_code make_folders(const std::filesystem::path& folder) {
  const std::filesystem::path whole = absolute_path(folder);
  const Location::Kind kind = status_of(whole).kind;
  if (kind == Location::Kind::folder) return {};
  if (kind != Location::Kind::nothing) return std::make_error_code(std::errc::not_a_directory);
  if (!whole.has_relative_path()) return std::make_error_code(std::errc::no_such_file_or_directory);
  if (const std::error_code problem = make_folders(whole.parent_path())) return problem;
  const std::error_code problem = last_error_if(!CreateDirectoryW(native_path(whole).c_str(), nullptr));
  return problem == std::errc::file_exists ? std::error_code() : problem;
}

bool remove_file(const std::filesystem::path& path, std::error_code& problem) {
  const std::wstring native = native_path(path);
  problem = retrying_while_held([&] { return cause_of_denial(last_error_if(!DeleteFileW(native.c_str())), native); });
  const bool removed = !problem;
  if (problem == std::errc::no_such_file_or_directory) problem.clear();
  return removed;
}

// NTFS keeps a journal of names.
void sync_folder(const std::filesystem::path& /*folder*/) {}

}  // namespace posebake
