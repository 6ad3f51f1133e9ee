#include "formats/fbx/reader/keys.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace posebake::fbx {
namespace {

Extrapolation read_extrapolation(const Document& document, const Record& record, const CurveName& what,
                                 Warnings& warnings) {
  if (!record) return {};
  const Record& type = record["Type"];
  const int64_t letter = type.text(0).size() == 1 ? type.text(0)[0] : type.integer(0, type.text(0).empty() ? 'C' : 0);
  const int64_t repeats = record["Repetition"].integer(0, -1);
  constexpr std::string_view letters = "CKRMA";  // in the order of Extrapolation::Mode
  const auto found = std::find(letters.begin(), letters.end(), letter);
  if (found == letters.end()) {
    warnings.push_back({"not-honoured", document.place(record),
                        fmt::format("{} has an unknown kind of extrapolation", what()),
                        "its end value is held; bake the animation on export"});
    return {};
  }
  return {static_cast<Extrapolation::Mode>(found - letters.begin()),
          repeats < 0 ? HUGE_VAL : static_cast<double>(repeats)};
}

}  // namespace

void CurveReader::warn_once(bool& told, Diagnostic warning) {
  if (!std::exchange(told, true)) warnings_.push_back(std::move(warning));
}

std::shared_ptr<KeyTimes> CurveReader::in_seconds(const Object& curve, std::vector<double> times,
                                                  const CurveName& what) {
  // Two keys at one time make a jump, though Autodesk's SDK never writes one so.
  const size_t most_at_one_time = document_.written_by_sdk() ? 1 : 2;
  for (size_t i = 0; i < times.size(); ++i) {
    if (!(std::abs(times[i]) < 1e19) || (i > 0 && times[i] < times[i - 1])) {
      document_.damaged(*curve.record, fmt::format("the key times of {} are not in order", what()));
    }
    if (!told_of_damage_ && i >= most_at_one_time && times[i] == times[i - most_at_one_time]) {
      warn_once(told_of_damage_,
                document_.sign_of_damage(*curve.record, fmt::format("{} has several keys at one time", what())));
    }
  }
  for (double& time : times) time /= settings_.ticks;
  return std::make_shared<KeyTimes>(std::move(times));
}

std::shared_ptr<KeyTimes> CurveReader::shared_times(const Object& curve, const CurveName& what) {
  const Array* array = curve["KeyTime"].array();
  if (!array) return in_seconds(curve, key_times(document_, curve), what);
  auto& [known, times] = times_by_bytes_[array->bytes];
  if (!known || *known != *array) times = in_seconds(curve, key_times(document_, curve), what);
  known = array;
  return times;
}

void CurveReader::check_values(const StoredKeys& stored, std::span<const double> times, const CurveName& what) const {
  const auto found = std::ranges::find_if_not(stored.values, [](double value) { return std::isfinite(value); });
  if (found == stored.values.end()) return;
  const auto index = static_cast<size_t>(found - stored.values.begin());
  throw Error(document_.place(*stored.value_record),
              fmt::format("key {} of {}, at {:.6g} s, is {}", index + 1, what(), times[index],
                          std::isnan(*found) ? "NaN" : "infinite"),
              "fix or delete the key and export again");
}

// A take is sampled on frames, so tangents between keys on neighbouring frames play no part.
bool CurveReader::tangents_matter(std::span<const double> times, size_t index) const {
  const double frame = 1.01 / settings_.frame_rate.per_second();
  return (index > 0 && times[index] - times[index - 1] > frame) ||
         (index + 1 < times.size() && times[index + 1] - times[index] > frame);
}

void CurveReader::check_runs(const Object& curve, const StoredKeys& stored, std::span<const double> times,
                             const CurveName& what) {
  size_t covered = 0;
  bool guessed = false;
  for (const KeyAttributes& run : stored.runs) {
    const size_t end = std::min(covered + static_cast<size_t>(std::max(run.keys, 0)), times.size());
    for (size_t key = covered; run.guessed && key < end; ++key) guessed |= tangents_matter(times, key);
    covered = end;
  }
  if (covered < times.size()) {
    document_.damaged(*curve.record, fmt::format("keys of {} have no interpolation", what()));
  }
  if (!stored.consistent) {
    warn_once(told_of_damage_, document_.sign_of_damage(
                                   *curve.record, fmt::format("the keys and the tangents of {} do not match", what())));
  }
  if (!guessed) return;
  warn_once(told_of_tangents_,
            {"not-honoured", document_.place_of(curve),
             fmt::format("FBX 6's TCB and biased tangents are only approximate between keys, first in {}", what()),
             "export as FBX 2011 or later, or bake the animation on export"});
}

StoredCurve CurveReader::read(const Object& curve, const CurveName& what) {
  std::shared_ptr<KeyTimes> times = document_.version() >= 7000 ? shared_times(curve, what) : nullptr;
  StoredKeys stored = stored_keys(document_, curve, what);
  if (!times) times = in_seconds(curve, std::move(stored.listed_times), what);
  check_values(stored, times->seconds(), what);
  const Extrapolation before = read_extrapolation(document_, curve["Pre-Extrapolation"], what, warnings_);
  const Extrapolation after = read_extrapolation(document_, curve["Post-Extrapolation"], what, warnings_);
  check_runs(curve, stored, times->seconds(), what);
  return {std::move(times), std::move(stored.values), std::move(stored.runs), before, after};
}

}  // namespace posebake::fbx
