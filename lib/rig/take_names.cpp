#include "rig/take_names.h"

#include <algorithm>

#include "base/text.h"

namespace posebake {

TakeWords words_in(std::string_view name) {
  const auto kind = [](char c) {
    if (c >= 'A' && c <= 'Z') return 'A';
    if (c >= '0' && c <= '9') return '0';
    return (c >= 'a' && c <= 'z') || (c & 0x80) != 0 ? 'a' : ' ';
  };
  TakeWords words;
  char before = ' ';
  for (const char c : valid_utf8(name)) {
    const char now = kind(c);
    if (now != ' ' && now != before && !(before == 'A' && now == 'a')) words.emplace_back();
    if (now != ' ') words.back() += lower_case({&c, 1});
    before = now;
  }
  return words;
}

size_t words_among(const TakeWords& words, const TakeWords& known) {
  return std::count_if(words.begin(), words.end(),
                       [&](const std::string& word) { return std::count(known.begin(), known.end(), word) > 0; });
}

const std::vector<UsualGait>& usual_gaits() {
  static const std::vector<UsualGait> gaits{{{"idle", "idling"}, 0},
                                            {{"walk", "walking"}, 1.4},
                                            {{"jog", "jogging", "trot"}, 3},
                                            {{"run", "running", "gallop"}, 4.5},
                                            {{"sprint", "sprinting"}, 7}};
  return gaits;
}

bool names_a_gait(const TakeWords& words) {
  return std::ranges::any_of(usual_gaits(), [&](const UsualGait& gait) { return words_among(words, gait.names) > 0; });
}

}  // namespace posebake
