#pragma once

#include <string_view>

namespace posebake {

// For messages, which have nowhere else to go if that fails.
void write_standard_error(std::string_view text);

// Has the terminal of standard error obey escape codes. False if it cannot.
bool enable_terminal_escapes();

}  // namespace posebake
