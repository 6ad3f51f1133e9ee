#include "platform/stop_request.h"

#include <atomic>
#include <csignal>

namespace posebake {
namespace {

std::atomic<bool> stop_requested;

}  // namespace

void catch_stop_requests() {
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) { stop_requested = true; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

bool stop_was_requested() { return stop_requested; }

}  // namespace posebake
