#pragma once

#include "commands/diff/compare.h"
#include "text/json.h"

namespace posebake {

// A line for each thing that differs, the first of which sums it up. Names in them are not yet safe for a terminal.
std::vector<std::string> describe(const Comparison& comparison);

// "events only in NAME: ..."; nothing if there are none.
void describe_events(const std::vector<RecordedEvent>& events, const std::string& side,
                     std::vector<std::string>& lines);

// The most that the rounding of another export is taken to do.
constexpr JointError most_noise{0.0001, 0.05, 0.0001};

// If nothing differs by more than the rounding of another export: a tolerance that allows that.
std::optional<JointError> tolerance_for_noise(const Comparison& comparison);
std::string noise_advice(const JointError& tolerance);  // with the options of `diff`

JsonObject comparison_json(const Comparison& comparison);

// An animation as lines that a text diff can compare: a line for each event, and for each joint and second.
std::string animation_text(const Side& side);

}  // namespace posebake
