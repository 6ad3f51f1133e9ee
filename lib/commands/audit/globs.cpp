#include "commands/audit/globs.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "commands/audit/subject.h"
#include "commands/retarget/sources.h"

namespace posebake::audit {

UnmatchedGlobs::UnmatchedGlobs(const Request& request) : limits_(request.limits) {
  for (const std::string& glob : request.takes)
    globs_.push_back({Kind::take, Value::scalar(glob, Place::of_file("--take"))});
  for (const Value& glob : limits_.loops) globs_.push_back({Kind::loop, glob});
  for (const Value& glob : limits_.one_shots) globs_.push_back({Kind::one_shot, glob});
}

// A take that --take leaves out counts for the limits' globs.
void UnmatchedGlobs::try_on(const Scene& scene) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(globs_, [&](const Glob& glob) {
    const std::string& text = glob.written.text();
    if (glob.kind == Kind::take) return !choose_takes(scene, {text}).empty();
    return std::ranges::any_of(scene.takes, [&](const TakeInfo& take) { return ClipNames(scene, take).fit(text); });
  });
}

std::vector<FileAudit> UnmatchedGlobs::findings() const {
  constexpr const char* purposes[] = {"to audit", "of `loops`", "of `one_shots`"};
  std::vector<FileAudit> all;
  for (const auto& [kind, written] : globs_) {
    const Place& place = written.place();
    if (all.empty() || all.back().path != place.file_name()) all.push_back({place.file_name()});
    // A clip that `one_shots` misses is only judged the more strictly.
    limits_.raise(
        all.back().findings,
        {"unmatched-glob", place,
         fmt::format("the name \"{}\" {} fits no take", shortened(written.text()), purposes[static_cast<int>(kind)]),
         "correct it, or remove it; `posebake inspect FILE` lists a file's takes"},
        {}, kind == Kind::one_shot);
  }
  std::erase_if(all, [](const FileAudit& file) { return file.findings.empty(); });
  return all;
}

}  // namespace posebake::audit
