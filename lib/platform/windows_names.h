#pragma once

#include <string>
#include <string_view>

// Windows's rules for names. They are plain text work, so every system compiles and tests them. Paths have / between
// their parts.
namespace posebake {

// Why Windows would not keep a file under this path, or would keep it under another. Empty if it would.
std::string windows_name_fault(std::string_view path);

// What a path names that is no file.
struct WindowsStream {
  enum class Kind { none, descriptor, null_device, pipe };

  Kind kind = Kind::none;
  int descriptor = -1;
};

// `nul` by itself, //./pipe/NAME, and the names in /dev that a script from another system would use.
WindowsStream windows_stream_named(std::string_view path);

}  // namespace posebake
