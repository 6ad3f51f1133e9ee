#include "platform/trial.h"

namespace posebake {

Trial try_in_a_copy(const std::function<void()>& /*work*/, unsigned /*most_cpu_seconds*/,
                    uint64_t /*most_further_bytes*/) {
  return Trial::impossible;
}

}  // namespace posebake
