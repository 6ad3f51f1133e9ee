#pragma once

#include <windows.h>

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <system_error>

#include "platform/file.h"

// What every call to Windows needs. Only its wide functions are used, so the process's code page never matters.
namespace posebake {

// What is not valid becomes U+FFFD.
std::wstring to_wide(std::string_view text);
std::string from_wide(std::wstring_view text);

// For the functions that fill a buffer and return the length, or the room that they need. Empty if the call fails.
std::wstring filled_text(const std::function<DWORD(wchar_t* buffer, DWORD room)>& call);

// Absolute, and with the prefix that lifts the limit of 260 characters whatever the system's settings are. Empty, which
// is never found, for a name that Windows would take for another or for a device.
std::wstring native_path(const std::filesystem::path& path);

// Why the call that was just made failed, if it did.
std::error_code last_error_if(bool failed);

// Virus scanners, indexers and editors hold a file for a moment, so this tries for about two seconds.
std::error_code retrying_while_held(const std::function<std::error_code()>& attempt);

// Windows says "access denied" also for a file that is marked read-only, and for one that is open elsewhere.
std::error_code cause_of_denial(std::error_code problem, const std::wstring& native);

// Opens a file or a folder only to ask about it, which gets in nobody's way.
File open_to_ask(const std::wstring& native, std::error_code& problem);

inline HANDLE handle_of(const File& file) {
  return reinterpret_cast<HANDLE>(file.handle());  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace posebake
