#pragma once

#include <cerrno>
#include <system_error>

namespace posebake {

// Why the call that was just made failed, if it did.
inline std::error_code errno_if(bool failed) { return {failed ? errno : 0, std::generic_category()}; }

}  // namespace posebake
