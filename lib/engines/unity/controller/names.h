#pragma once

#include <fmt/core.h>

#include <map>
#include <string>

namespace posebake::unity {

// Unity tells things apart by their ids, and we by their names.
class UniqueNames {
 public:
  bool has(const std::string& name) const { return uses_.contains(name); }

  // The name, or "name (2)" if that is taken.
  std::string claim(const std::string& name) {
    std::string free = name;
    while (!uses_.emplace(free, 1).second) free = fmt::format("{} ({})", name, ++uses_[name]);
    return free;
  }

 private:
  std::map<std::string, int> uses_;
};

}  // namespace posebake::unity
