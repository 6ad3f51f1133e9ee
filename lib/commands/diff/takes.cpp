#include "commands/diff/takes.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "commands/diff/describe.h"
#include "text/wording.h"

namespace posebake {
namespace {

using TakeNames = std::vector<std::string>;

std::map<std::string, TakeNames> by_ending(const TakeNames& names, const std::set<std::string>& left_out) {
  std::map<std::string, TakeNames> found;
  for (const std::string& name : names) {
    if (!left_out.contains(name)) found[name.substr(name.rfind('|') + 1)].push_back(name);
  }
  return found;
}

}  // namespace

TakePairs::TakePairs(const TakeNames& of_a, const TakeNames& of_b) {
  const std::set<std::string> in_a(of_a.begin(), of_a.end()), in_b(of_b.begin(), of_b.end());
  std::map<std::string, TakeNames> rest_of_a = by_ending(of_a, in_b), rest_of_b = by_ending(of_b, in_a);
  std::set<std::string> paired;
  for (const std::string& name : of_a) {
    const std::string ending = name.substr(name.rfind('|') + 1);
    if (!in_b.contains(name) && (rest_of_a[ending].size() != 1 || rest_of_b[ending].size() != 1)) {
      only[0].push_back(name);
      continue;
    }
    shared.push_back({name, in_b.contains(name) ? name : rest_of_b[ending][0]});
    paired.insert(shared.back()[1]);
  }
  for (const std::string& name : of_b) {
    if (!paired.contains(name)) only[1].push_back(name);
  }
}

TakesDifference compare_takes(const AnimationFile& a, const AnimationFile& b, const TakePairs& pairs,
                              const CompareOptions& options) {
  TakesDifference all{.lines = {""}};
  TakeNames changed, noisy;
  JointError noise;
  JsonList takes;
  int shown_rank = -1;
  for (const auto& [in_a, in_b] : pairs.shared) {
    Comparison comparison = compare(align(a.read(in_a), b.read(in_b)), options);
    takes.emplace_back(comparison_json(comparison).add("name", in_a));
    const std::optional<JointError> enough = tolerance_for_noise(comparison);
    const int rank = comparison.same() ? 0 : enough ? 1 : 2;
    if (enough) {
      noisy.push_back(in_a);
      if (enough->exceeds(noise)) noise = *enough;
    } else if (!comparison.same()) {
      changed.push_back(in_a);
      const std::vector<std::string> lines = describe(comparison);
      all.lines.push_back(fmt::format("\"{}\": {}", in_a, lines[0]));
      for (size_t i = 1; i < lines.size(); ++i) all.lines.push_back(fmt::format("  {}", lines[i]));
    }
    if (rank > shown_rank) all.shown = std::move(comparison);
    shown_rank = std::max(shown_rank, rank);
  }
  if (!noisy.empty()) {
    all.lines.push_back(
        fmt::format("{}{}; {}", changed.empty() ? "" : "also differing: ", listed(noisy, 8), noise_advice(noise)));
  }
  for (const int i : {0, 1}) {
    if (!pairs.only[i].empty())
      all.lines.push_back(fmt::format("takes only in {}: {}", (i == 0 ? a : b).name(), listed(pairs.only[i])));
  }
  const bool has_lone_takes = !pairs.only[0].empty() || !pairs.only[1].empty();
  all.same = changed.empty() && noisy.empty() && !pairs.shared.empty() && (options.shared_only || !has_lone_takes);
  const std::string count = counted(static_cast<int64_t>(pairs.shared.size()), "take");
  if (all.same) {
    all.lines[0] = fmt::format("{}: {}", options.tolerance.exact() ? "the same" : "within tolerance", count);
  } else if (changed.empty() && !noisy.empty()) {
    all.lines[0] = fmt::format("{} of {} differ slightly", noisy.size(), count);
  } else if (changed.empty()) {
    all.lines[0] = fmt::format("the files have other takes, and {} in common", count);
  } else {
    all.lines[0] = fmt::format("{} of {} changed: {}", changed.size(), count, listed(changed));
  }
  const auto side = [&](const AnimationFile& file, int i) {
    return JsonObject{{"file", file.name()}, {"only", JsonObject{{"takes", json_list(pairs.only[i])}}}};
  };
  all.json = readable_json(JsonObject{{"same", all.same},
                                      {"changed", json_list(changed)},
                                      {"noise", json_list(noisy)},
                                      {"takes", takes},
                                      {"a", side(a, 0)},
                                      {"b", side(b, 1)}});
  return all;
}

}  // namespace posebake
