#include "platform/windows/calls.h"

#include <algorithm>

#include "base/path_text.h"
#include "platform/windows_names.h"

namespace posebake {
namespace {

constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

constexpr DWORD disk_quota_exceeded = 1295;  // which MinGW's headers lack

struct ErrorMeaning {
  DWORD code;
  std::errc meaning;
};

constexpr ErrorMeaning error_meanings[] = {{ERROR_FILE_NOT_FOUND, std::errc::no_such_file_or_directory},
                                           {ERROR_PATH_NOT_FOUND, std::errc::no_such_file_or_directory},
                                           {ERROR_INVALID_DRIVE, std::errc::no_such_file_or_directory},
                                           {ERROR_INVALID_NAME, std::errc::no_such_file_or_directory},
                                           {ERROR_BAD_PATHNAME, std::errc::no_such_file_or_directory},
                                           {ERROR_BAD_NETPATH, std::errc::no_such_file_or_directory},
                                           {ERROR_BAD_NET_NAME, std::errc::no_such_file_or_directory},
                                           {ERROR_DIRECTORY, std::errc::not_a_directory},
                                           {ERROR_FILENAME_EXCED_RANGE, std::errc::filename_too_long},
                                           {ERROR_CANT_RESOLVE_FILENAME, std::errc::too_many_symbolic_link_levels},
                                           {ERROR_FILE_EXISTS, std::errc::file_exists},
                                           {ERROR_ALREADY_EXISTS, std::errc::file_exists},
                                           {ERROR_ACCESS_DENIED, std::errc::permission_denied},
                                           {ERROR_SHARING_VIOLATION, held_by_another_program},
                                           {ERROR_LOCK_VIOLATION, held_by_another_program},
                                           {ERROR_USER_MAPPED_FILE, held_by_another_program},
                                           {ERROR_DISK_FULL, std::errc::no_space_on_device},
                                           {ERROR_HANDLE_DISK_FULL, std::errc::no_space_on_device},
                                           {disk_quota_exceeded, std::errc::no_space_on_device},
                                           {ERROR_FILE_TOO_LARGE, std::errc::file_too_large},
                                           {ERROR_INVALID_HANDLE, std::errc::bad_file_descriptor},
                                           {ERROR_BROKEN_PIPE, std::errc::broken_pipe},
                                           {ERROR_NO_DATA, std::errc::broken_pipe}};

}  // namespace

std::wstring to_wide(std::string_view text) {
  std::wstring wide(text.size(), L'\0');
  const int size = static_cast<int>(text.size());
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
  return wide;
}

std::string from_wide(std::wstring_view text) {
  std::string bytes(3 * text.size(), '\0');
  bytes.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), bytes.data(),
                                   static_cast<int>(bytes.size()), nullptr, nullptr));
  return bytes;
}

std::wstring filled_text(const std::function<DWORD(wchar_t*, DWORD)>& call) {
  std::wstring text(MAX_PATH, L'\0');
  while (true) {
    const DWORD length = call(text.data(), static_cast<DWORD>(text.size()));
    const bool fitted = length < text.size();
    text.resize(fitted ? length : length + 1);
    if (fitted) return text;
  }
}

std::wstring native_path(const std::filesystem::path& path) {
  const std::string text = path_text(path);
  if (text.empty() || !windows_name_fault(text).empty()) return {};
  if (windows_stream_named(text).kind == WindowsStream::Kind::null_device) return LR"(\\.\NUL)";
  const std::wstring given = to_wide(text);
  std::wstring whole =
      filled_text([&](wchar_t* buffer, DWORD room) { return GetFullPathNameW(given.c_str(), room, buffer, nullptr); });
  if (whole.empty() || whole.starts_with(LR"(\\.\)") || whole.starts_with(LR"(\\?\)")) return whole;
  return whole.starts_with(LR"(\\)") ? whole.replace(0, 1, LR"(\\?\UNC)") : whole.insert(0, LR"(\\?\)");
}

std::error_code last_error_if(bool failed) {
  if (!failed) return {};
  const DWORD code = GetLastError();
  const auto* known = std::ranges::find(error_meanings, code, &ErrorMeaning::code);
  if (known != std::end(error_meanings)) return std::make_error_code(known->meaning);
  return {static_cast<int>(code), std::system_category()};
}

std::error_code retrying_while_held(const std::function<std::error_code()>& attempt) {
  constexpr DWORD longest_pause_ms = 1024;
  for (DWORD pause = 1;; pause *= 2) {
    const std::error_code problem = attempt();
    if (problem != held_by_another_program || pause > longest_pause_ms) return problem;
    Sleep(pause);
  }
}

std::error_code cause_of_denial(std::error_code problem, const std::wstring& native) {
  if (problem != std::errc::permission_denied) return problem;
  const DWORD attributes = GetFileAttributesW(native.c_str());
  if (attributes == INVALID_FILE_ATTRIBUTES) return problem;
  if ((attributes & FILE_ATTRIBUTE_DIRECTORY) != 0) return std::make_error_code(std::errc::is_a_directory);
  if ((attributes & FILE_ATTRIBUTE_READONLY) != 0) return std::make_error_code(marked_read_only);
  // If we have the right to delete it, then it was in use, though it may be free by now.
  const File probe(
      reinterpret_cast<intptr_t>(CreateFileW(native.c_str(), DELETE, share_all, nullptr, OPEN_EXISTING, 0, nullptr)));
  return probe.is_open() ? std::make_error_code(held_by_another_program) : last_error_if(true);
}

File open_to_ask(const std::wstring& native, std::error_code& problem) {
  File file(reinterpret_cast<intptr_t>(CreateFileW(native.c_str(), FILE_READ_ATTRIBUTES, share_all, nullptr,
                                                   OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr)));
  problem = last_error_if(!file.is_open());
  return file;
}

}  // namespace posebake
