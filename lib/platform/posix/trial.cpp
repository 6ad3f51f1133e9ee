#include "platform/trial.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <fstream>

namespace posebake {
namespace {

void lower_limit(decltype(RLIMIT_AS) resource, rlim_t most) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min(limit.rlim_cur, most);
  setrlimit(resource, &limit);
}

// 0 where the system does not say.
uint64_t mapped_bytes() {
  uint64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
}

}  // namespace

Trial try_in_a_copy(const std::function<void()>& work, unsigned most_cpu_seconds, uint64_t most_further_bytes) {
  const uint64_t mapped = mapped_bytes();
  const pid_t child = fork();
  if (child == 0) {
    // Our handlers would remove the temporary files of the process that goes on.
    for (int signal = 1; signal < NSIG; ++signal) std::signal(signal, SIG_DFL);
    close(STDERR_FILENO);
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_CPU, most_cpu_seconds);
    if (mapped > 0) lower_limit(RLIMIT_AS, mapped + most_further_bytes);
    alarm(10 * most_cpu_seconds);  // a lock that another thread held at the fork is never released
    try {
      work();
      _exit(0);
    } catch (...) {
      _exit(1);
    }
  }
  int status = -1;
  while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status == 0 ? Trial::returned : Trial::failed;
}

}  // namespace posebake
