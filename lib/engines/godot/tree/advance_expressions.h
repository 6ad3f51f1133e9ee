#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/error.h"

namespace posebake::godot {

// Turns advance expressions into ours. What only the game can know becomes an input that is named as it is written: a
// member, a call, or a comparison with text, null or a constant such as State.IDLE.
class AdvanceExpressions {
 public:
  struct Member {
    Place place;
    bool is_number = false;
    bool was_bool = false;
  };

  // Nothing if it does not parse. It can stand beside an `and` as it is.
  std::optional<std::string> translate(std::string_view written, const Place& place);

  // Whether a member that was taken for a bool has since been used as a number, so that all must be translated again.
  bool is_stale() const;

  std::map<std::string, Member> members;
};

}  // namespace posebake::godot
