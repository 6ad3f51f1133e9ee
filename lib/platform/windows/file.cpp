#include "platform/file.h"

#include <algorithm>
#include <array>

#include "base/path_text.h"
#include "platform/windows/calls.h"
#include "platform/windows_names.h"

namespace posebake {
namespace {

// Shares and pipes refuse much larger ones.
constexpr size_t most_bytes_a_call = 1 << 24;

HANDLE standard_handle(int descriptor) {
  constexpr std::array<DWORD, 3> names{STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
  return descriptor >= 0 && descriptor < 3 ? GetStdHandle(names[descriptor]) : nullptr;
}

FileStatus::Moment moment_of(LARGE_INTEGER since_1601) {
  constexpr int64_t ticks_a_second = 10'000'000, seconds_to_1970 = 11'644'473'600;
  return {since_1601.QuadPart / ticks_a_second - seconds_to_1970, since_1601.QuadPart % ticks_a_second * 100};
}

FileStatus status_of_handle(HANDLE handle) {
  using Kind = Location::Kind;
  const DWORD type = GetFileType(handle);
  if (type == FILE_TYPE_UNKNOWN) return {};
  if (type != FILE_TYPE_DISK) return {.kind = type == FILE_TYPE_PIPE ? Kind::pipe : Kind::device};
  BY_HANDLE_FILE_INFORMATION about{};
  FILE_BASIC_INFO times{};
  if (!GetFileInformationByHandle(handle, &about)) return {.kind = Kind::device};
  GetFileInformationByHandleEx(handle, FileBasicInfo, &times, sizeof times);
  const uint64_t number = uint64_t{about.nFileIndexHigh} << 32 | about.nFileIndexLow;
  return {.kind = (about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? Kind::folder : Kind::file,
          .size = uint64_t{about.nFileSizeHigh} << 32 | about.nFileSizeLow,
          .volume = about.dwVolumeSerialNumber,
          .number = number == UINT64_MAX ? 0 : number,
          .written = moment_of(times.LastWriteTime),
          // FAT keeps no time of change.
          .changed = moment_of(times.ChangeTime.QuadPart != 0 ? times.ChangeTime : times.LastWriteTime)};
}

// As characters, so that the console's code page, which other programs share, can stay as it is.
std::error_code write_to_console(HANDLE console, std::string_view bytes) {
  const std::wstring text = to_wide(bytes);
  for (std::wstring_view left = text; !left.empty();) {
    size_t size = std::min<size_t>(left.size(), 1 << 13);
    if (size < left.size() && IS_HIGH_SURROGATE(left[size - 1])) --size;
    DWORD count = 0;
    if (!WriteConsoleW(console, left.data(), static_cast<DWORD>(size), &count, nullptr)) return last_error_if(true);
    left.remove_prefix(count);
  }
  return {};
}

std::error_code write_to_handle(HANDLE handle, std::string_view bytes) {
  if (DWORD mode = 0; GetFileType(handle) == FILE_TYPE_CHAR && GetConsoleMode(handle, &mode))
    return write_to_console(handle, bytes);
  while (!bytes.empty()) {
    DWORD count = 0;
    if (!WriteFile(handle, bytes.data(), static_cast<DWORD>(std::min(bytes.size(), most_bytes_a_call)), &count,
                   nullptr))
      return last_error_if(true);
    bytes.remove_prefix(count);
  }
  return {};
}

File open_native(const std::wstring& native, File::Access access) {
  const auto opened = [&](DWORD rights, DWORD shared, DWORD disposition, DWORD flags) {
    return File(
        reinterpret_cast<intptr_t>(CreateFileW(native.c_str(), rights, shared, nullptr, disposition, flags, nullptr)));
  };
  // Others may save over a file or delete it while we read it. One that we have made they may only read.
  if (access == File::Access::read)
    return opened(GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, OPEN_EXISTING, 0);
  if (access == File::Access::write) return opened(GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, OPEN_EXISTING, 0);
  return opened(GENERIC_WRITE | FILE_READ_ATTRIBUTES | DELETE, FILE_SHARE_READ, CREATE_NEW,
                FILE_FLAG_OPEN_REPARSE_POINT);
}

}  // namespace

FileStatus status_of(const std::filesystem::path& path, std::error_code& problem) {
  problem.clear();
  const WindowsStream stream = windows_stream_named(path_text(path));
  if (stream.kind == WindowsStream::Kind::descriptor) return status_of_descriptor(stream.descriptor);
  // To open a pipe would use up its reader.
  if (stream.kind != WindowsStream::Kind::none)
    return {.kind = stream.kind == WindowsStream::Kind::pipe ? Location::Kind::pipe : Location::Kind::device};
  const File file = open_to_ask(native_path(path), problem);
  return problem ? FileStatus() : file.status();
}

FileStatus status_of_descriptor(int descriptor) { return status_of_handle(standard_handle(descriptor)); }

File File::open(const std::filesystem::path& path, Access access, std::error_code& problem) {
  const WindowsStream stream = windows_stream_named(path_text(path));
  if (stream.kind == WindowsStream::Kind::descriptor) return inherited(stream.descriptor, problem);
  const std::wstring native = native_path(path);
  File file;
  problem = retrying_while_held([&] {
    file = open_native(native, access);
    return last_error_if(!file.is_open());
  });
  if (problem == std::errc::permission_denied && status_of(path).kind == Location::Kind::folder)
    problem = std::make_error_code(access == Access::create ? std::errc::file_exists : std::errc::is_a_directory);
  return file;
}

File File::inherited(int descriptor, std::error_code& problem) {
  HANDLE copy = nullptr;
  problem = last_error_if(!DuplicateHandle(GetCurrentProcess(), standard_handle(descriptor), GetCurrentProcess(), &copy,
                                           0, FALSE, DUPLICATE_SAME_ACCESS));
  return problem ? File() : File(reinterpret_cast<intptr_t>(copy));
}

File::~File() {
  if (is_open()) CloseHandle(handle_of(*this));
}

FileStatus File::status() const { return is_open() ? status_of_handle(handle_of(*this)) : FileStatus(); }

size_t File::read(char* into, size_t room, std::error_code& problem) const {
  DWORD count = 0;
  const auto size = static_cast<DWORD>(std::min(room, most_bytes_a_call));
  problem = last_error_if(!ReadFile(handle_of(*this), into, size, &count, nullptr));
  // That is how a pipe ends.
  if (problem == std::errc::broken_pipe) problem.clear();
  return count;
}

std::error_code File::write(std::string_view bytes) const { return write_to_handle(handle_of(*this), bytes); }

std::error_code File::flush(bool durable) const {
  if (!durable || FlushFileBuffers(handle_of(*this))) return {};
  return last_error_if(GetLastError() != ERROR_INVALID_FUNCTION && GetLastError() != ERROR_NOT_SUPPORTED);
}

std::error_code write_to_descriptor(int descriptor, std::string_view bytes) {
  return write_to_handle(standard_handle(descriptor), bytes);
}

}  // namespace posebake
