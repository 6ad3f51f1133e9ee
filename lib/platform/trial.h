#pragma once

#include <cstdint>
#include <functional>

namespace posebake {

enum class Trial {
  returned,
  failed,     // it crashed, threw or passed a limit
  impossible  // Windows cannot copy a process
};

// Runs `work` in a copy of this process. Nothing that it does to memory stays, and it must not use other threads or
// write files.
Trial try_in_a_copy(const std::function<void()>& work, unsigned most_cpu_seconds, uint64_t most_further_bytes);

}  // namespace posebake
