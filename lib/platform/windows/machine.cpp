#include "platform/machine.h"

#include "platform/terminal.h"
#include "platform/windows/calls.h"

namespace posebake {

void prefault(void* /*memory*/, size_t /*bytes*/) {}

int default_threads() { return 0; }

bool stderr_is_terminal() {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode);
}

bool enable_terminal_escapes() {
  HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
  DWORD mode = 0;
  return GetConsoleMode(console, &mode) &&
         SetConsoleMode(console, mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

}  // namespace posebake
