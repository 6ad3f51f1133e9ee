#pragma once

#include <mutex>

#include "commands/audit/audit.h"

namespace posebake::audit {

// The request's globs of takes that have fitted none so far. A misspelt one would leave clips unjudged in silence.
class UnmatchedGlobs {
 public:
  explicit UnmatchedGlobs(const Request& request);

  // Safe to call from several threads.
  void try_on(const Scene& scene);

  // A finding for each, under the name of the option or the file that has it.
  std::vector<FileAudit> findings() const;

 private:
  enum class Kind { take, loop, one_shot };

  struct Glob {
    Kind kind;
    Value written;
  };

  const Limits& limits_;
  std::mutex mutex_;
  std::vector<Glob> globs_;
};

}  // namespace posebake::audit
