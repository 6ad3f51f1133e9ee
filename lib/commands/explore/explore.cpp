#include "commands/explore/explore.h"

#include <fmt/core.h>

#include <utility>

#include "base/text.h"
#include "commands/explore/faults.h"
#include "commands/explore/search.h"
#include "commands/explore/shrink.h"
#include "text/wording.h"
#include "text/yaml.h"
#include "timeline/load.h"

namespace posebake {
namespace exploring {
namespace {

using PartList = std::vector<size_t>;

// Turns a search's scripts into the files of an exploration.
class SuiteWriter {
 public:
  SuiteWriter(const Stage& stage, const ExploreOptions& options, Exploration& result)
      : stage_(stage), options_(options), result_(result), blank_(result.coverage) {}

  // The fewest scripts that it can find which reach all that these do: each time the one that adds the most.
  std::vector<Script> add_cover(const std::vector<Script>& finds) {
    std::vector<Coverage> reaches(finds.size(), blank_);
    for (size_t i = 0; i < finds.size(); ++i) follow(finds[i].timeline(stage_), reaches[i], [] { return false; });
    // What a script adds only shrinks, so one that still adds as much as it did when it was queued is the best.
    std::set<std::pair<int64_t, size_t>> queue;
    const auto rank = [&](const PartList& gains, size_t find) {
      return std::pair(-static_cast<int64_t>(gains.size()), find);
    };
    for (size_t i = 0; i < finds.size(); ++i) queue.insert(rank(gains_from(reaches[i]), i));
    std::vector<Script> chosen;
    while (!queue.empty()) {
      const std::pair<int64_t, size_t> queued = queue.extract(queue.begin()).value();
      const size_t find = queued.second;
      const PartList gains = gains_from(reaches[find]);
      if (gains.empty()) continue;
      if (rank(gains, find) == queued) {
        chosen.push_back(add_reaching(finds[find], gains, reaches[find]));
      } else {
        queue.insert(rank(gains, find));
      }
    }
    return chosen;
  }

  void add_faults(FaultKind kind, const Script& script) {
    constexpr size_t most_of_a_kind = 12;
    constexpr const char* codes[] = {"thrash", "pop", "nan"};
    const char* code = codes[static_cast<int>(kind)];
    for (const FoundFault& seen : faults_in(kind, stage_, script.timeline(stage_), *options_.kernels)) {
      if (faults_[kind].size() >= most_of_a_kind || faults_[kind].contains(seen.identity)) continue;
      const auto again = [&](const Timeline& timeline) -> std::optional<FoundFault> {
        for (FoundFault& other : faults_in(kind, stage_, timeline, *options_.kernels)) {
          if (other.identity == seen.identity) return std::move(other);
        }
        return std::nullopt;
      };
      const Shows shows = [&](const Script& candidate) -> int64_t {
        const std::optional<FoundFault> fault = again(candidate.timeline(stage_));
        if (!fault) return -1;
        return kind == FaultKind::thrash ? std::min(fault->tick, script.end) : fault->tick;
      };
      const Script least = hoisted(shrunk(stage_, script, shows), shows);
      if (kind == FaultKind::pop && shows(slowed(least)) < 0) continue;
      faults_[kind].insert(seen.identity);
      for (const Script& version : {least, script}) {
        const std::string yaml = version.yaml(stage_);
        const std::optional<FoundFault> proof = again(read_back(yaml));
        if (!proof) continue;
        add(fmt::format("{} {}", code, seen.subject), {proof->diagnostic.message},
            {{}, yaml, code, proof->diagnostic, kind != FaultKind::nan});
        break;
      }
    }
  }

  // Returns false, and adds nothing, if it does not bake.
  bool add_plain(const std::string& title, const Script& script, const std::vector<std::string>& reached) {
    const std::string yaml = script.yaml(stage_);
    if (!faults_in(FaultKind::nan, stage_, read_back(yaml), *options_.kernels).empty()) return false;
    std::vector<std::string> notes;
    notes.reserve(reached.size());
    for (const std::string& part : reached) notes.push_back("Reaches " + part);
    add(title, notes, {{}, yaml, reached.empty() ? "the inputs as they start" : listed(reached, 2)});
    return true;
  }

 private:
  // Returns the tick on which `is_enough()`, or -1 if the run ends or stops first.
  template <class IsEnough>
  int64_t follow(const Timeline& timeline, Coverage& coverage, IsEnough is_enough) const {
    try {
      return replay(stage_, timeline, [&](Player& player) {
        coverage.note(player);
        return is_enough();
      });
    } catch (const Error&) {
      return -1;
    }
  }

  // A pop that goes away when the numbers change more slowly is the timeline's fault, and not the graph's.
  Script slowed(Script script) const {
    constexpr int times = 8;
    const auto ramps = [&](const Script::Key& key) { return key.tick > 0 && !stage_.inputs[key.input].steps(); };
    if (std::none_of(script.keys.begin(), script.keys.end(), ramps)) return script;
    for (Script::Key& key : script.keys) key.tick *= times;
    script.end *= times;
    script.ramp *= times;
    return script;
  }

  Timeline read_back(const std::string& yaml) const {
    Warnings unused;
    return load_timeline(parse_yaml(std::make_shared<SourceFile>(SourceFile{"timeline", yaml})), stage_.inputs, unused);
  }

  PartList gains_from(const Coverage& other) const {
    PartList gains;
    for (size_t part = 0; part < other.parts().size(); ++part) {
      if (other.reach(part) > result_.coverage.reach(part)) gains.push_back(part);
    }
    return gains;
  }

  Script add_reaching(const Script& find, const PartList& parts, const Coverage& as_found) {
    const Shows shows = [&](const Script& candidate) {
      Coverage now = blank_;
      const auto is_reached = [&](size_t part) { return now.reach(part) >= as_found.reach(part); };
      return follow(candidate.timeline(stage_), now,
                    [&] { return std::all_of(parts.begin(), parts.end(), is_reached); });
    };
    std::vector<std::string> names;
    std::string title;
    bool changes_state = false, fades = false;
    for (const size_t index : parts) {
      const Coverage::Part& part = blank_.parts()[index];
      const bool is_transition = part.kind == Coverage::Kind::transition;
      names.insert(is_transition ? names.begin() : names.end(), part.name);
      if (is_transition || !changes_state) title = part.name;
      changes_state = changes_state || is_transition;
      fades = fades || part.kind != Coverage::Kind::sample;
    }
    Script script = shrunk(stage_, find, shows);
    // A change on the first frame has no fade, so a golden would not show it.
    script = fades ? shrunk(stage_, paced(stage_, script, shows), shows) : hoisted(script, shows);
    Script with_tail = script;
    with_tail.end = std::min(script.end + stage_.ticks_in(1), stage_.last_tick);
    if (add_plain(title, with_tail, names)) return with_tail;
    add_plain(title, script, names);
    return script;
  }

  void add(const std::string& title, const std::vector<std::string>& notes, FoundTimeline found) {
    std::string stem;
    for (const char c : lower_case(title.substr(0, 60))) {
      const bool plain = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_';
      if (plain || (!stem.empty() && stem.back() != '-')) stem += plain ? c : '-';
    }
    if (stem.ends_with('-')) stem.pop_back();
    found.name = stem = stem.empty() ? "timeline" : stem;
    for (int repeat = 2; options_.taken_names.contains(found.name) || !names_.insert(found.name).second; ++repeat)
      found.name = fmt::format("{}-{}", stem, repeat);
    if (found.bakes) follow(read_back(found.yaml), result_.coverage, [] { return false; });
    std::string head(Exploration::mark);
    for (const std::string& note : notes) head += "# " + printable(note.substr(0, note.find('\n'))) + '\n';
    found.yaml = head + found.yaml;
    result_.timelines.push_back(std::move(found));
  }

  const Stage& stage_;
  const ExploreOptions& options_;
  Exploration& result_;
  const Coverage blank_;
  std::set<std::string> names_{"manifest"};
  std::map<FaultKind, std::set<std::string>> faults_;
};

const char* reason_for(Coverage::Kind kind, Search::Progress progress) {
  if (progress == Search::Progress::none) return "no path to it was found";
  if (progress == Search::Progress::rule_can_hold)
    return "its rule can hold, but was not brought about in time; --effort or --duration may help";
  return kind == Coverage::Kind::transition ? "no inputs were found that make its rule hold while the earlier ones fail"
                                            : "no inputs were found that select it";
}

}  // namespace
}  // namespace exploring

Exploration::Exploration(const Scenario& scenario, const ExploreOptions& options) : coverage(*scenario.loaded->graph) {
  using namespace exploring;
  constexpr int rounds = 12;
  const Stage stage(scenario);
  Search search(stage, options.seed);
  search.cover(rounds * options.effort);
  search.seek_infinities();
  std::vector<Script> suspects = search.enter_rings(), variations;
  for (int i = 0; i < options.effort; ++i) {
    for (Script& script : search.vary_expressions()) variations.push_back(std::move(script));
  }

  SuiteWriter writer(stage, options, *this);
  std::vector<Script> scripts = writer.add_cover(search.finds);
  if (timelines.empty()) writer.add_plain("start", {{}, std::min(stage.ticks_in(2), stage.last_tick)}, {});
  suspects.insert(suspects.end(), scripts.begin(), scripts.end());
  for (Script& script : suspects) {
    script.end = std::min(std::max(script.end, script.last_change() + stage.ticks_in(2)), stage.last_tick);
    writer.add_faults(FaultKind::thrash, script);
  }
  scripts.insert(scripts.end(), variations.begin(), variations.end());
  for (Script& script : scripts) {
    script.ramp = 0.5;
    writer.add_faults(FaultKind::pop, script);
  }
  for (const Script& script : search.stops) writer.add_faults(FaultKind::nan, script);

  for (size_t i = 0; i < coverage.parts().size(); ++i) {
    const Coverage::Part& part = coverage.parts()[i];
    if (coverage.reach(i) != Coverage::Reach::none) continue;
    unreached.push_back({"not-reached", part.place,
                         fmt::format("{} \"{}\" was not reached", Coverage::name_of(part.kind), part.name),
                         reason_for(part.kind, search.progress[i])});
  }
}

std::string Exploration::manifest(const std::string& graph, const std::string& skeleton, const std::string& output,
                                  std::vector<std::string> kept, const Constants& overridden) const {
  std::vector<std::string> names = std::move(kept);
  for (const FoundTimeline& found : timelines) {
    if (found.bakes) names.push_back(found.name);
  }
  std::string jobs;
  for (const std::string& name : names) {
    jobs += fmt::format("\n  - {{name: {}, graph: {}, timeline: {}{}}}", yaml_scalar(name), yaml_scalar(graph),
                        yaml_scalar(name + ".yaml"), output.empty() ? "" : ", output: " + yaml_scalar(output));
  }
  std::string defaults = overridden.empty() && skeleton.empty() ? "" : "defaults:\n";
  if (!skeleton.empty()) defaults += fmt::format("  skeleton: {}\n", yaml_scalar(skeleton));
  if (!overridden.empty()) defaults += "  set:\n";
  for (const auto& [name, value] : overridden) defaults += fmt::format("    {}: {}\n", yaml_scalar(name), value);
  return fmt::format("{}goldens: goldens\n{}jobs:{}\n", mark, defaults, jobs.empty() ? " []" : jobs);
}

}  // namespace posebake
