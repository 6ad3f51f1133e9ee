#pragma once

#include <string>
#include <string_view>
#include <vector>

// What a take's name says of it.
namespace posebake {

using TakeWords = std::vector<std::string>;

// "Jog_FwdLoop2" is jog, fwd, loop and 2.
TakeWords words_in(std::string_view name);

size_t words_among(const TakeWords& words, const TakeWords& known);

struct UsualGait {
  TakeWords names;
  double speed;
};

// From the idle to the sprint.
const std::vector<UsualGait>& usual_gaits();

bool names_a_gait(const TakeWords& words);

}  // namespace posebake
