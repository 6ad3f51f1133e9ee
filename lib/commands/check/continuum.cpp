#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "analysis/machine_logic.h"
#include "base/text.h"
#include "commands/check/checks.h"
#include "text/json.h"

namespace posebake {
namespace {

// The limits that rules put on one float cut its range into bands. A state is at home in a band if a rule leads to it
// there and none leads away. States with separate homes are the samples of a blend space in disguise.
class Bands {
 public:
  Bands(const MachineLogic& ways, Logic& logic, Solver& solver, int quantity, const std::set<double>& limits,
        const std::vector<const Transition*>& rules)
      : machine_(ways.machine), range_(logic.quantities()[quantity].range), limits_(limits.begin(), limits.end()) {
    std::vector<Claim> in_band;
    for (size_t band = 0; band <= limits_.size(); ++band) in_band.push_back(logic.equal(quantity, middle(band, band)));
    for (const Transition* transition : rules) {
      std::vector<bool>& holds = holds_[transition->id];
      for (const Claim band : in_band) holds.push_back(!solver.rules_out({band, ways.rules[transition->id]}));
      if (std::count(holds.begin(), holds.end(), false) == 0) holds_.erase(transition->id);
    }
  }

  struct StateBand {
    int state;
    size_t first, last;
  };

  // Among states that these rules link, as many as can be had that do not overlap, in order.
  std::vector<StateBand> disjoint_state_bands() const {
    std::vector<StateBand> state_bands, most;
    for (size_t state = 0; state < machine_.states.size(); ++state) {
      if (const std::optional<StateBand> home = home_of(static_cast<int>(state))) state_bands.push_back(*home);
    }
    std::stable_sort(state_bands.begin(), state_bands.end(),
                     [](const StateBand& a, const StateBand& b) { return a.last < b.last; });
    const std::vector<int> groups = linked_groups();
    std::map<int, std::vector<StateBand>> by_group;
    for (const StateBand& home : state_bands) {
      std::vector<StateBand>& separate = by_group[groups[home.state]];
      if (separate.empty() || home.first > separate.back().last) separate.push_back(home);
      if (separate.size() > most.size()) most = separate;
    }
    return most;
  }

  // The open bands at the ends count as wide as the limits are apart.
  double middle(size_t first, size_t last) const {
    const double width = (limits_.back() - limits_.front()) / static_cast<double>(limits_.size() - 1);
    const double floor = limits_.front() > 0 ? std::max(range_.least, 0.0) : range_.least;
    const double least = first == 0 ? std::max(limits_.front() - width, floor) : limits_[first - 1];
    const double most = last == limits_.size() ? std::min(limits_.back() + width, range_.most) : limits_[last];
    return (least + most) / 2;
  }

 private:
  // For each state, one that stands for all those that it is linked with.
  std::vector<int> linked_groups() const {
    std::vector<int> groups(machine_.states.size());
    std::iota(groups.begin(), groups.end(), 0);
    for (size_t state = 0; state < groups.size(); ++state) {
      for (const int exit : machine_.states[state].exits) {
        if (!holds_.contains(exit)) continue;
        const int own = groups[state], other = groups[machine_.transitions[exit].to];
        if (own != other) std::replace(groups.begin(), groups.end(), other, own);
      }
    }
    return groups;
  }

  std::optional<StateBand> home_of(int state) const {
    // A clip that plays once is an action, not a point on a scale.
    const Node& pose = *machine_.states[state].pose;
    if (pose.is_plain_clip() && !pose.about.clips[0].loops && pose.clips[0]->duration > 0) return std::nullopt;
    const std::vector<int>& exits = machine_.states[state].exits;
    std::vector<bool> entered(limits_.size() + 1), left(entered.size());
    bool has_way_in = false, has_way_out = false;
    for (const auto& [id, holds] : holds_) {
      const bool enters = machine_.transitions[id].to == state;
      if (!enters && std::count(exits.begin(), exits.end(), id) == 0) continue;
      (enters ? has_way_in : has_way_out) = true;
      for (size_t band = 0; band < holds.size(); ++band) {
        if (holds[band]) (enters ? entered : left)[band] = true;
      }
    }
    std::optional<StateBand> home;
    for (size_t band = 0; band < left.size() && (has_way_in || has_way_out); ++band) {
      if (!left[band] && (entered[band] || !has_way_in)) home = StateBand{state, home ? home->first : band, band};
    }
    return home;
  }

  const StateChart& machine_;
  Interval range_;
  std::vector<double> limits_;
  std::map<int, std::vector<bool>> holds_;  // for each transition that depends on the band
};

void report_continuum(const StateChart& machine, const std::string& value, const Bands& bands, Collector& out) {
  const std::vector<Bands::StateBand> state_bands = bands.disjoint_state_bands();
  if (state_bands.size() < 3) return;
  std::vector<std::string> names, samples;
  for (const Bands::StateBand& home : state_bands) {
    const StateChart::State& state = machine.states[home.state];
    names.push_back(state.name);
    samples.push_back(fmt::format("{{clip: {}, at: {}}}",
                                  state.pose->clips.empty() ? state.name : state.pose->clips[0]->name,
                                  rounded(bands.middle(home.first, home.last))));
  }
  const bool needs_quotes = value.find(',') != std::string::npos;
  out.add("states-for-a-continuum", {{&machine}},
          {machine.states[state_bands[0].state].place,
           fmt::format("the states {} split the range of `{}`; a blend space covers it without steps: "
                       "{{type: blend_space, axes: [{{value: {}}}], samples: [{}]}}",
                       listed(names, 8), value, needs_quotes ? compact_json(value) : value, listed(samples, 8)),
           "make them one state with that pose, and move each `at` to the value that its clip was made for"});
}

}  // namespace

void check_continua(const Graph& graph, Collector& out) {
  Logic logic(graph.program);
  std::vector<Dependence> dependences;
  for (const StateChart* machine : used_charts(graph)) {
    if (out.silences(*machine, "states-for-a-continuum")) continue;
    const MachineLogic ways(*machine, logic);
    while (dependences.size() < logic.quantities().size()) {
      dependences.push_back(dependence_of(logic, static_cast<int>(dependences.size()), graph.program));
    }
    std::map<int, std::set<double>> limits;
    std::map<int, std::vector<const Transition*>> rules;
    for (const Transition& transition : machine->transitions) {
      const std::vector<const Logic::Statement*> comparisons = logic.comparisons(ways.rules[transition.id]);
      const auto is_timed = [&](const Logic::Statement* comparison) {
        return dependences[comparison->quantity].on_moment;
      };
      if (transition.to_conduit || transition.from_conduit || !transition.automatic ||
          std::any_of(comparisons.begin(), comparisons.end(), is_timed))
        continue;
      for (const Logic::Statement* comparison : comparisons) {
        const int quantity = comparison->quantity;
        if (logic.quantities()[quantity].is_whole || dependences[quantity].on_graph) continue;
        limits[quantity].insert(comparison->limit);
        if (rules[quantity].empty() || rules[quantity].back() != &transition) rules[quantity].push_back(&transition);
      }
    }
    Solver solver(logic);
    for (const auto& [quantity, own] : limits) {
      if (own.size() < 2 || solver.exhausted()) continue;
      report_continuum(*machine, logic.label(quantity), Bands(ways, logic, solver, quantity, own, rules[quantity]),
                       out);
    }
  }
}

}  // namespace posebake
