#include "platform/machine.h"

#include <algorithm>
#include <cstdlib>
#include <new>
#include <tuple>

#include "base/text.h"
#include "platform/file.h"
#include "platform/input_file.h"
#include "platform/terminal.h"

namespace posebake {
namespace {

// In cores, or 0 for no limit. Version 2 writes "max" for that, and version 1 writes -1.
int quota_of_group(const std::filesystem::path& group, bool unified) {
  const std::string text =
      unified ? start_of_file(group / "cpu.max")
              : start_of_file(group / "cpu.cfs_quota_us") + ' ' + start_of_file(group / "cpu.cfs_period_us");
  const std::vector<std::string_view> words = split(text, ' ');
  if (words.size() != 2) return 0;
  const auto microseconds = [](std::string_view word) {
    return static_cast<int64_t>(std::clamp(parse_number(trimmed(word)).value_or(0), 0.0, 1e12));
  };
  const int64_t quota = microseconds(words[0]), period = microseconds(words[1]);
  return period == 0 ? 0 : static_cast<int>(std::min<int64_t>((quota + period - 1) / period, 1 << 20));
}

}  // namespace

int cpu_quota(const std::filesystem::path& root) {
  int least = 0;
  const std::string groups = start_of_file(root / "proc/self/cgroup");
  for (const std::string_view line : split(groups, '\n')) {
    // NUMBER:CONTROLLERS:PATH, where version 2 names no controller.
    const std::vector<std::string_view> fields = split(line, ':');
    if (fields.size() < 3) continue;
    const bool unified = fields[1].empty();
    if (!unified && std::ranges::count(split(fields[1], ','), "cpu") == 0) continue;
    const std::filesystem::path mount = root / "sys/fs/cgroup" / fields[1];
    // A group above may be stricter, and a container may see its own group as the top one.
    std::filesystem::path group = line.substr(fields[0].size() + fields[1].size() + 2);
    for (group = group.relative_path();; group = group.parent_path()) {
      const int quota = quota_of_group(mount / group, unified);
      if (quota > 0 && (least == 0 || quota < least)) least = quota;
      if (group.empty()) break;
    }
  }
  return least;
}

bool is_out_of_resources(const std::exception& error) {
  // TBB has no type of its own for this.
  const std::string_view what = error.what();
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr || what.starts_with("pthread_create") ||
         what.find("_beginthreadex") != std::string_view::npos;
}

void write_standard_error(std::string_view text) { std::ignore = write_to_descriptor(2, text); }

bool colour_allowed() {
  const char* no_colour = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  return (no_colour == nullptr || *no_colour == '\0') &&
         (terminal == nullptr || std::string_view(terminal) != "dumb") && enable_terminal_escapes();
}

}  // namespace posebake
