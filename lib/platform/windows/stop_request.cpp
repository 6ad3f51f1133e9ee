#include "platform/stop_request.h"

#include <atomic>

#include "platform/windows/calls.h"

namespace posebake {
namespace {

std::atomic<bool> stop_requested;

// It is asked before the handlers that were set earlier, which get what it declines.
BOOL WINAPI on_stop_event(DWORD event) {
  return (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT) && !stop_requested.exchange(true);
}

}  // namespace

void catch_stop_requests() { SetConsoleCtrlHandler(on_stop_event, TRUE); }

bool stop_was_requested() { return stop_requested; }

}  // namespace posebake
