#include <csignal>

#include "platform/last_words.h"
#include "platform/temporary_file.h"
#include "platform/windows/calls.h"

namespace posebake {
namespace {

LPTOP_LEVEL_EXCEPTION_FILTER runtimes_filter = nullptr;

// Ctrl-C, Ctrl-Break, and the console being closed.
BOOL WINAPI on_console_event(DWORD /*event*/) {
  TemporaryFile::remove_all();
  // Windows's own handler would run destructors, while the other threads still work.
  return TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
}

LONG WINAPI on_unhandled_exception(EXCEPTION_POINTERS* exception) {
  // The others are C++'s, which the runtime turns into std::terminate.
  const bool is_crash = exception->ExceptionRecord->ExceptionCode >> 28 == 0xC;
  if (!is_crash) return runtimes_filter == nullptr ? EXCEPTION_CONTINUE_SEARCH : runtimes_filter(exception);
  on_crash();
  return EXCEPTION_EXECUTE_HANDLER;  // ends the program with the exception's code, and with no dialog to hang a script
}

}  // namespace

void catch_fatal_events() {
  SetConsoleCtrlHandler(on_console_event, TRUE);
  runtimes_filter = SetUnhandledExceptionFilter(on_unhandled_exception);
  std::signal(SIGABRT, [](int /*signal*/) { on_crash(); });
  SetErrorMode(SEM_FAILCRITICALERRORS);  // a drive with no disk is an error, and no dialog
}

void reserve_stack_for_handler() {
  ULONG bytes = 1 << 16;
  SetThreadStackGuarantee(&bytes);
}

}  // namespace posebake
