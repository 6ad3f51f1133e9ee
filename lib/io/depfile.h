#pragma once

#include "io/paths.h"

namespace posebake {

// A Make rule that says what the target was made from, and an empty rule for each input, so that deleting one does not
// stop the build. Throws an Error for a name that Make cannot spell.
std::string depfile_text(const std::filesystem::path& target, const Paths& inputs);

}  // namespace posebake
