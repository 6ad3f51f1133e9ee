#include "platform/location.h"

#include "base/path_text.h"
#include "platform/file_system.h"
#include "platform/windows/calls.h"
#include "platform/windows_names.h"

namespace posebake {
namespace {

// Past links, junctions and mapped drives, with each name as the disk has it: not its short form, nor in another case.
std::string final_name(const File& file, const std::wstring& opened_as) {
  std::wstring name = filled_text([&](wchar_t* buffer, DWORD room) {
    return GetFinalPathNameByHandleW(handle_of(file), buffer, room, FILE_NAME_NORMALIZED);
  });
  // Some drivers cannot tell, and Wine leaves short names.
  if (name.empty()) name = opened_as;
  if (name.find(L'~') != std::wstring::npos) {
    std::wstring spelt_out =
        filled_text([&](wchar_t* buffer, DWORD room) { return GetLongPathNameW(name.c_str(), buffer, room); });
    if (!spelt_out.empty()) name = std::move(spelt_out);
  }
  return with_forward_slashes(from_wide(name));
}

}  // namespace

Location Location::of(const std::filesystem::path& path) {
  Location location{.real = path_text(path)};
  if (const WindowsStream stream = windows_stream_named(location.real); stream.kind != WindowsStream::Kind::none) {
    location.descriptor = stream.descriptor;
    status_of(path).describe(location);
    return location;
  }
  std::filesystem::path there = normal_path(absolute_path(path));
  if (!there.has_filename()) there = there.parent_path();
  location.real = path_text(there);
  // What is not there yet is named from the nearest folder that is.
  for (std::string below;; there = there.parent_path()) {
    std::error_code problem;
    const std::wstring native = native_path(there);
    const File file = open_to_ask(native, problem);
    location.loops |= problem == std::errc::too_many_symbolic_link_levels;
    if (!problem) {
      if (below.empty()) file.status().describe(location);
      location.real = final_name(file, native);
      if (!below.empty() && location.real.ends_with('/')) location.real.pop_back();
      location.real += below;
    }
    if (!problem || !there.has_relative_path()) return location;
    below.insert(0, path_text(there.filename())).insert(0, 1, '/');
  }
}

}  // namespace posebake
