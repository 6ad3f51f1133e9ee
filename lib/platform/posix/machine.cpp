#include "platform/machine.h"

#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <memory>

#include "platform/terminal.h"

namespace posebake {

void prefault([[maybe_unused]] void* memory, [[maybe_unused]] size_t bytes) {
#ifdef MADV_POPULATE_WRITE
  const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  if (bytes < 64 * page || std::align(page, page, memory, bytes) == nullptr) return;
  // Only advice: if the kernel declines, the pages come one by one.
  madvise(memory, bytes / page * page, MADV_HUGEPAGE);
  madvise(memory, bytes / page * page, MADV_POPULATE_WRITE);
#endif
}

int default_threads() {
  const int quota = cpu_quota();
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 && quota >= CPU_COUNT(&cores) ? 0 : quota;
}

bool stderr_is_terminal() { return isatty(STDERR_FILENO) != 0; }

bool enable_terminal_escapes() { return true; }

}  // namespace posebake
