#include <array>
#include <csignal>

#include "platform/last_words.h"
#include "platform/temporary_file.h"

namespace posebake {
namespace {

void on_fatal_signal(int signal) {
  if (signal == SIGINT || signal == SIGTERM || signal == SIGHUP || signal == SIGPIPE) {
    TemporaryFile::remove_all();
  } else {
    on_crash();
  }
  raise(signal);  // the handler was reset on entry, so this ends the program as the signal would have
}

}  // namespace

void catch_fatal_events() {
  struct sigaction action {};
  action.sa_handler = on_fatal_signal;
  action.sa_flags = SA_RESETHAND | SA_NODEFER | SA_ONSTACK;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) {
    struct sigaction inherited {};
    sigaction(signal, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);  // nohup keeps working
  }
  std::signal(SIGXFSZ, SIG_IGN);  // a file size limit then fails the write, like a full disk
}

void reserve_stack_for_handler() {
  thread_local std::array<char, 1 << 15> spare_stack;
  stack_t present{};
  if (sigaltstack(nullptr, &present) != 0 || (present.ss_flags & SS_DISABLE) == 0) return;
  stack_t spare{};
  spare.ss_sp = spare_stack.data();
  spare.ss_size = spare_stack.size();
  sigaltstack(&spare, nullptr);
}

}  // namespace posebake
