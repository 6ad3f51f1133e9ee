// GCC before 12.3 gives a path's `string` in UTF-8, but makes a path of a string as if that were Latin-1 (its bug
// 95048). CMakeLists.txt has the linker send the conversion, std::codecvt<wchar_t, char>::do_in, here.
#if defined(__MINGW32__) && !defined(__clang__)

#include <algorithm>
#include <locale>

#include "platform/windows/calls.h"

// A path is converted in one go, into as many characters as it has bytes.
extern "C" std::codecvt_base::result __wrap__ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_(
    const void* /*facet*/, std::mbstate_t& /*state*/, const char* from, const char* from_end, const char*& from_next,
    wchar_t* to, wchar_t* to_end, wchar_t*& to_next) {
  const std::wstring wide = posebake::to_wide({from, from_end});
  if (std::ssize(wide) > to_end - to) return std::codecvt_base::error;
  from_next = from_end;
  to_next = std::ranges::copy(wide, to).out;
  return std::codecvt_base::ok;
}

#endif
