#pragma once

#include "commands/diff/compare.h"

namespace posebake {

// Two files' takes, by name.
struct TakePairs {
  // A name fits its like, or else the only one that is the same after its last |.
  TakePairs(const std::vector<std::string>& of_a, const std::vector<std::string>& of_b);

  std::vector<std::array<std::string, 2>> shared;  // in the first file's order
  std::array<std::vector<std::string>, 2> only;
};

struct TakesDifference {
  bool same = true;
  std::vector<std::string> lines;  // the first sums it up; a changed take's further lines are indented
  std::string json;
  std::optional<Comparison> shown;  // the first take that has changed, or else that differs, or else the first
};

TakesDifference compare_takes(const AnimationFile& a, const AnimationFile& b, const TakePairs& pairs,
                              const CompareOptions& options);

}  // namespace posebake
