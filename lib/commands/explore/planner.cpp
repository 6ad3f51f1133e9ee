#include "commands/explore/planner.h"

#include <queue>

namespace posebake::exploring {
namespace {

using PartKind = Coverage::Kind;

Need to_choose(const PoseSource& source) {
  Need need;
  for (const Requirement& each : source.to_be_chosen) need.add(Need::of(each));
  return need;
}

// The section to go to next on a shortest way, or -1.
int next_section(const Montage& montage, int from, int to) {
  std::vector<int> first(montage.sections.size(), -1), open{from};
  for (size_t i = 0; i < open.size(); ++i) {
    const Section& section = montage.sections[open[i]];
    std::vector<int> exits{section.next};
    for (const Section::Jump& jump : section.jumps) exits.push_back(jump.to);
    for (const int exit : exits) {
      if (exit < 0 || exit == from || first[exit] >= 0) continue;
      first[exit] = i == 0 ? exit : first[open[i]];
      open.push_back(exit);
    }
  }
  return first[to];
}

}  // namespace

// Builds one plan from the top node down. Once a move is chosen, whatever lies beyond it is only preferred.
class Planner::PlanBuilder {
 public:
  PlanBuilder(const Planner& planner, const Walk& walk, uint64_t variant)
      : planner_(planner), walk_(walk), variant_(variant) {}

  Plan toward(const Target& target) {
    plan_.move.preferences.add(planner_.finite_);
    descend_to(*target.node);
    if (target.kind) reach_part(target);
    if (!moving_ && plan_.last && !target.then.parts.empty()) {
      plan_.move.preferences.add(plan_.move.need);
      plan_.move.need = target.then;
      plan_.move.waits_for = target.node->id;
      plan_.arrived = false;
    }
    return std::move(plan_);
  }

 private:
  void prefer(Need need) { plan_.move.preferences.add(std::move(need)); }
  void require(Need need) { (moving_ ? plan_.move.preferences : plan_.move.need).add(std::move(need)); }

  void keep(Need need) {
    if (!moving_) plan_.stay.add(need);
    prefer(std::move(need));
  }

  void descend_to(const Node& node) {
    const std::vector<const Node*>& users = planner_.users_[node.id];
    Random random(variant_ + node.id);
    // A cached pose runs wherever the rest of the graph is.
    const bool unseen = variant_ != 0 && random.one_in(3);
    if (users.empty() || (unseen && node.cached)) return;
    const Node& parent = *(variant_ == 0 ? users[0] : random.pick(users));
    descend_to(parent);
    const size_t child = std::find(parent.children.begin(), parent.children.end(), &node) - parent.children.begin();
    if (const StateChart* machine = parent.about.chart) {
      if (go_to(*machine, static_cast<int>(child))) keep(planner_.ways(parent).to_stay(static_cast<int>(child)));
    } else if (const PoseSource& source = parent.about.children[child]; source.on_demand && parent.about.montages) {
      go_to_montage(parent, source.part);
    } else if (!unseen) {
      prefer(to_choose(parent.about.children[child]));
    }
  }

  // A montage's pose runs only while that plays.
  void go_to_montage(const Node& slot, int index) {
    const bool plays = walk_.place_in(slot) == Walk::section_place(index, 0);
    const bool was_last = plan_.last;
    reach_section(slot, index, -1);
    plan_.arrived = false;
    plan_.last = was_last && plays;
    moving_ = moving_ || !plays;
    if (plays) prefer(Need::truth((*slot.about.montages)[index].play, false));
  }

  // Returns whether the machine is in that state, or will be after one way.
  bool go_to(const StateChart& machine, int state) {
    if (!moving_) plan_.watched.push_back(&machine);
    const int current = walk_.place_in(machine) < 0 ? machine.entry : walk_.place_in(machine);
    if (current == state) return true;
    const Way* way = planner_.first_way(machine, current, state, variant_);
    const std::optional<Expression>& request = machine.states[state].request;
    if (way == nullptr && request) {
      require(Need::truth(*request, true));
      plan_.last = false;
      moving_ = true;
      return true;
    }
    if (way == nullptr) {
      plan_.possible = plan_.possible && moving_;
      return false;
    }
    take(machine, *way);
    plan_.last = false;
    moving_ = true;
    return way->to() == state;
  }

  void take(const StateChart& machine, const Way& way) {
    const Ways& ways = planner_.ways(machine);
    require(ways.to_take(way));
    prefer(ways.to_have_no_rival(way));
    if (moving_) return;
    plan_.stay.add(ways.to_stay(way.from));
    plan_.move.waits_for = machine.id;
    plan_.way = &way;
  }

  void reach_part(const Target& target) {
    const Node& node = *target.node;
    if (target.kind == PartKind::state || target.kind == PartKind::transition) {
      const StateChart& machine = *node.about.chart;
      const bool there = go_to(machine, target.way != nullptr ? target.way->from : target.index);
      plan_.arrived = !moving_ && target.way == nullptr && walk_.place_in(machine) >= 0;
      if (there && target.way != nullptr) take(machine, *target.way);
      if (there && target.way == nullptr && !moving_) keep(planner_.ways(node).to_stay(target.index));
    } else if (target.kind == PartKind::choice) {
      require(to_choose(node.about.children[target.index]));
    } else if (target.kind == PartKind::sample) {
      reach_sample(node.about.clips[target.index]);
    } else {
      reach_section(node, target.index, target.section);
    }
  }

  // It is reached at any weight of its node's.
  void reach_sample(const PoseSource& sample) {
    for (const Requirement& each : sample.to_be_chosen)
      each.value == sample.weight ? prefer(Need::of(each)) : require(Need::of(each));
  }

  void reach_section(const Node& slot, int index, int goal) {
    const Montage& montage = (*slot.about.montages)[index];
    if (!moving_) plan_.watched.push_back(&slot);
    const int current = walk_.place_in(slot) - Walk::section_place(index, 0);
    keep(Need::truth(montage.stop, false));
    for (const Montage& other : *slot.about.montages) {
      if (&other != &montage) prefer(Need::truth(other.play, false));
    }
    if (current < 0 || current >= static_cast<int>(montage.sections.size())) {
      require(Need::truth(montage.play, true));
      // A `play` that is already true must first turn false.
      if (!moving_) plan_.stay.add(Need::truth(montage.play, false));
      plan_.last = plan_.last && goal <= 0;
      return;
    }
    plan_.arrived = !moving_ && (goal < 0 || goal == current);
    if (moving_ || plan_.arrived) return;
    const Section& section = montage.sections[current];
    const int next = next_section(montage, current, goal);
    plan_.possible = next >= 0;
    plan_.move.waits_for = slot.id;
    if (!montage.play.triggers.empty()) prefer(Need::truth(montage.play, false));
    for (const Section::Jump& jump : section.jumps) plan_.stay.add(Need::truth(jump.when, false, slot.id));
    for (const Section::Jump& jump : section.jumps) {
      const bool chosen = jump.to == next && section.next != next;
      require(Need::truth(jump.when, chosen, slot.id));
      if (chosen) break;
    }
  }

  const Planner& planner_;
  const Walk& walk_;
  uint64_t variant_;
  Plan plan_;
  bool moving_ = false;
};

Planner::Planner(const Stage& stage, const Coverage& coverage)
    : graph_(stage.graph), coverage_(coverage), ways_(graph_.nodes.size()), users_(graph_.nodes.size()) {
  const auto keep_finite = [&](const Expression& expression) {
    if (!hazards_in(expression, -1).empty()) finite_.add({Need::Kind::finite, {}, &expression, expression.root()});
  };
  for (const Variable& variable : graph_.program.variables()) keep_finite(variable.expression);
  for (const std::unique_ptr<Node>& node : graph_.nodes) {
    if (const StateChart* machine = node->about.chart) ways_[node->id].emplace(*machine);
    if (!node->used) continue;
    for (const Node* child : node->children) users_[child->id].push_back(node.get());
    for (const auto& [key, expression] : node->expressions) {
      keep_finite(expression);
      if (key == "rate" && !expression.is_constant()) finite_.add(Need::within(expression, 0.5, Requirement::open_end));
    }
  }
}

Plan Planner::plan(const Target& target, const Walk& walk, uint64_t variant) const {
  return PlanBuilder(*this, walk, variant).toward(target);
}

// Dijkstra's search, which prefers ways that have been gone before.
const Way* Planner::first_way(const StateChart& machine, int from, int to, uint64_t variant) const {
  std::vector<int64_t> costs(machine.states.size(), INT64_MAX);
  std::vector<const Way*> firsts(machine.states.size());
  std::priority_queue<std::pair<int64_t, int>, std::vector<std::pair<int64_t, int>>, std::greater<>> open;
  for (open.emplace(costs[from] = 0, from); !open.empty() && open.top().second != to;) {
    const auto [cost, state] = open.top();
    open.pop();
    if (cost > costs[state]) continue;
    for (const Way& way : ways(machine).from(state)) {
      int64_t through = cost + 1 + (failures_.contains(&way) ? 8 * failures_.at(&way) : 0);
      for (const Route::Gate& gate : way.route->gates) {
        if (gate.is_conduit()) continue;
        const Transition* leg = gate.leg;
        if (coverage_.reach(machine, machine.part_of(*leg)) == Coverage::Reach::none) through += 3;
        if (variant != 0) through += static_cast<int64_t>(Random(variant + leg->id).below(12));
      }
      if (through >= costs[way.to()]) continue;
      firsts[way.to()] = state == from ? &way : firsts[state];
      open.emplace(costs[way.to()] = through, way.to());
    }
  }
  return firsts[to];
}

std::vector<Target> Planner::causes_of(int slot, Random& random) const {
  for (const Graph::WeightWatch& watch : graph_.weight_watches) {
    if (watch.slot == slot) return {{watch.node, watch.node->about.parts[watch.part].kind, watch.part}};
  }
  const auto watch = std::find_if(graph_.event_watches.begin(), graph_.event_watches.end(),
                                  [&](const Graph::EventWatch& each) { return each.slot == slot; });
  std::vector<const Node*> sources;
  for (const std::unique_ptr<Node>& node : graph_.nodes) {
    const std::vector<std::string> names = node->event_names(watch->type);
    if (node->used && (watch->node == nullptr || watch->node == node.get()) &&
        std::count(names.begin(), names.end(), watch->name) > 0)
      sources.push_back(node.get());
  }
  if (sources.empty()) return {};
  const Node* source = random.pick(sources);
  const auto notifies = [&](const GraphClip& clip) {
    return std::any_of(clip.notifies.begin(), clip.notifies.end(),
                       [&](const Notify& n) { return n.name == watch->name; });
  };
  std::vector<Target> fitting;
  for (const NodePart& part : source->about.parts) {
    if (part.kind == PartKind::transition) continue;
    const bool is_child = part.kind == PartKind::state || part.kind == PartKind::choice;
    const GraphClip* clip = is_child                        ? nullptr
                            : part.kind == PartKind::sample ? source->clips[part.index]
                                                            : (*source->about.montages)[part.index].clip;
    const std::string& name =
        part.section >= 0 ? (*source->about.montages)[part.index].sections[part.section].name : part.name;
    if (name == watch->name || (clip != nullptr && notifies(*clip)))
      fitting.push_back({source, part.kind, part.index, part.section});
  }
  if (fitting.empty()) return {{source}};
  const Target cause = random.pick(fitting);
  if (cause.kind == PartKind::state) {
    // To start a state the machine must come from another, and to end it, go on to one.
    const Target other{source, PartKind::state, static_cast<int>(random.below(source->labels.size()))};
    return watch->type == EventType::state_end ? std::vector{cause, other} : std::vector{other, cause};
  }
  if (watch->type != EventType::montage_end) return {cause};
  Target stopped = cause;
  stopped.then.add(Need::truth((*source->about.montages)[cause.index].stop, true));
  return {cause, stopped};
}

}  // namespace posebake::exploring
