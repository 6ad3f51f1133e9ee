#include "commands/explore/search.h"

#include <utility>

namespace posebake::exploring {
namespace {

constexpr int tries_to_aim = 2500, tries_on_the_way = 300;

}  // namespace

// One try at one target.
struct Search::Attempt {
  Walk walk;
  int round = 0;
  uint64_t variant = 0;
  std::optional<size_t> part = {};  // it is over once this is fully reached
  Progress progress = Progress::none;
  int64_t last_gain = -1;
  bool over = false;
  bool on_detour = false;
  Need meanwhile = {};  // preferred during a detour
};

Search::Search(const Stage& stage, uint64_t seed)
    : coverage(stage.graph),
      progress(coverage.parts().size()),
      stage_(stage),
      random_(seed),
      solver_(stage, random_),
      planner_(stage, coverage) {
  for (const auto& clip : stage.graph.clips)
    longest_clip_ = std::max(longest_clip_, clip->duration / std::max(std::abs(clip->rate), 0.01));
  for (const std::unique_ptr<Node>& node : stage.graph.nodes) {
    for (const Node::KeyedExpression& each : node->expressions) everything_.add(Need::truth(each.expression, true));
  }
}

void Search::remember(const Walk& walk) {
  constexpr size_t kept = 3;
  for (int node = 0; node < static_cast<int>(walk.places.size()); ++node) {
    if (walk.places[node] < 0) continue;
    std::vector<Walk>& walks = branches_[{node, walk.places[node]}];
    const auto alike = [&](const Walk& other) { return other.places == walk.places; };
    if (walks.size() < kept && std::none_of(walks.begin(), walks.end(), alike)) walks.push_back(walk);
  }
}

bool Search::tick(Attempt& attempt, const Setting& setting) {
  Walk& walk = attempt.walk;
  attempt.over = attempt.over || walk.player.tick() >= stage_.last_tick;
  if (attempt.over) return false;
  const std::vector<int> before = walk.places;
  try {
    walk.tick(setting, report_);
  } catch (const Error& error) {
    if (stop_places_.insert(error.diagnostic().place.to_string()).second) stops.push_back(walk.script);
    attempt.over = true;
    return false;
  }
  coverage.note(report_, walk.player.events());
  const size_t score_before = std::exchange(score_, coverage.score());
  if (score_ > score_before) attempt.last_gain = walk.player.tick();
  if (walk.places != before) remember(walk);
  attempt.over = attempt.part && coverage.reach(*attempt.part) == Coverage::Reach::full;
  return !attempt.over;
}

// Triggers fire only on the first tick.
void Search::hold(Attempt& attempt, const Setting& setting, double seconds) {
  if (!tick(attempt, setting)) return;
  for (int64_t left = stage_.ticks_in(seconds) - 1; left > 0 && tick(attempt, attempt.walk.setting());) --left;
}

// As near to the aim as the walk can be without leaving its place, so that smoothed values are on their way.
Setting Search::while_waiting(Attempt& attempt, const Plan& plan, const Setting& aim, int& solves) {
  const Walk& walk = attempt.walk;
  Setting steady = walk.without_triggers(aim);
  if (solver_.meets(plan.stay, walk, steady)) return steady;
  if (solver_.meets(plan.stay, walk, walk.setting()) || --solves < 0) return walk.setting();
  const Solver::Solution held = solver_.solve({plan.stay}, walk, Horizon::next_tick, steady, tries_on_the_way);
  return held.met ? held.setting : steady;
}

// A detour for the weights and events that the aim counts on.
void Search::bring_about(Attempt& attempt, const Plan& plan, const Setting& aim) {
  attempt.on_detour = true;
  attempt.meanwhile = plan.stay;
  for (const Query& query : stage_.graph.program.queries()) {
    if (aim[query.slot] <= attempt.walk.ahead.slots[query.slot]) continue;
    for (const Target& cause : planner_.causes_of(query.slot, random_)) steer_to(attempt, cause);
  }
  attempt.on_detour = false;
  attempt.meanwhile = {};
}

// Returns whether one of the plan's nodes changed its place.
bool Search::make_move(Attempt& attempt, const Plan& plan, bool only_best_effort) {
  Walk& walk = attempt.walk;
  const std::vector<int> places = walk.places;
  const auto has_moved = [&] {
    return std::any_of(plan.watched.begin(), plan.watched.end(),
                       [&](const Node* node) { return walk.place_in(*node) != places[node->id]; });
  };
  Setting from = walk.setting();
  if (attempt.round > 1 && random_.one_in(2))
    solver_.scatter(random_.one_in(2) ? everything_ : plan.move.need, from, 2);
  Solver::Solution aim = solver_.solve(plan.move, walk, Horizon::eventually, from, tries_to_aim);
  if (plan.last && !attempt.on_detour)
    attempt.progress = std::max(attempt.progress, aim.met ? Progress::rule_can_hold : Progress::came_to_it);
  if (aim.met && !attempt.on_detour && attempt.round % 4 != 3) {
    const int64_t before = walk.player.tick();
    bring_about(attempt, plan, aim.setting);
    if (has_moved() || attempt.over) return has_moved();
    // The inputs that the detour set may be needed to keep what it brought about.
    if (walk.player.tick() != before)
      aim = solver_.solve(plan.move, walk, Horizon::eventually, walk.setting(), tries_to_aim);
  }

  const double wait = std::max(plan.move.waits_for < 0 ? 0 : aim.setting[Values::state_time_slot],
                               aim.setting[Values::time_slot] - walk.player.control().next_time());
  const double lengths = plan.way == nullptr ? 0 : std::min(plan.way->route->first_leg().exit_time, 100.0);
  const double slack = (4 + (2 + lengths) * longest_clip_) * (1 + attempt.round % 3);
  const double seconds = plan.arrived ? 0 : aim.met ? wait + slack : only_best_effort ? 2 : 0;
  if (aim.met && stage_.ticks_in(wait) > stage_.last_tick) return false;
  int solves = 40;
  bool was_met = false;
  for (int64_t waited = 0; waited < stage_.ticks_in(seconds) + 2; ++waited) {
    Setting setting = aim.setting;
    bool met = solver_.meets(plan.move.need, walk, setting);
    // Some rules hold only while a smoothed value lags.
    if (!met && (attempt.round % 2 == 1 || !aim.met) && (waited & (waited - 1)) == 0) {
      Solver::Solution now = solver_.solve(plan.move, walk, Horizon::next_tick, walk.setting(), tries_on_the_way);
      met = now.met;
      if (met) setting = std::move(now.setting);
    }
    // A move that was made and did nothing may need its rule to turn true anew.
    const bool releases = was_met && waited == 1 && plan.way == nullptr && !only_best_effort;
    if (!met || releases) setting = while_waiting(attempt, plan, aim.setting, solves);
    was_met = met;
    if (!tick(attempt, setting) || has_moved()) break;
  }
  return has_moved();
}

// Returns whether it came to the target's own move.
bool Search::steer_to(Attempt& attempt, const Target& target) {
  constexpr int most_setbacks = 6;
  std::map<std::vector<int>, int> visits;
  while (!attempt.over) {
    Plan plan = planner_.plan(target, attempt.walk, attempt.variant);
    std::vector<int> where;
    where.reserve(plan.watched.size());
    for (const Node* node : plan.watched) where.push_back(attempt.walk.place_in(*node));
    if (!plan.possible || ++visits[where] > most_setbacks) return false;
    if (plan.arrived && (attempt.on_detour || !attempt.part)) return true;
    plan.move.preferences.add(attempt.meanwhile);
    const bool blends = plan.last && (target.kind == Coverage::Kind::sample || target.kind == Coverage::Kind::choice);
    if (make_move(attempt, plan, blends)) continue;
    if (plan.last || attempt.over) return plan.last;
    if (plan.way == nullptr) return false;
    planner_.note_failure(*plan.way);
    visits[where] += 2;
  }
  return false;
}

Walk Search::start_for(const Target& target, int round) {
  const int place = target.way != nullptr ? target.way->from : target.kind == Coverage::Kind::state ? target.index : -1;
  const auto there = branches_.find({target.node->id, place});
  if (there != branches_.end() && round % 3 != 1) return round == 0 ? there->second[0] : random_.pick(there->second);
  if (round < 2 || branches_.empty() || random_.one_in(2)) return Walk(stage_);
  return random_.pick(
      std::next(branches_.begin(), static_cast<std::ptrdiff_t>(random_.below(branches_.size())))->second);
}

void Search::finish(const Attempt& attempt) {
  if (attempt.last_gain >= 0) finds.emplace_back(attempt.walk.script).end_at(attempt.last_gain);
}

void Search::try_part(size_t index, int round) {
  const Coverage::Part& part = coverage.parts()[index];
  Target target{stage_.graph.nodes[part.node].get(), part.kind, part.index, part.section};
  if (part.kind == Coverage::Kind::transition) {
    std::vector<const Way*> ways = planner_.ways(*target.node).through(part.index);
    if (ways.empty()) return;
    const auto is_far = [&](const Way* way) { return !branches_.contains({part.node, way->from}); };
    if (!std::all_of(ways.begin(), ways.end(), is_far)) std::erase_if(ways, is_far);
    target.way = round == 0 ? ways[0] : random_.pick(ways);
  }
  Attempt attempt{start_for(target, round), round, round < 2 ? 0 : random_.next(), index};
  if (round > 3 && random_.one_in(2)) {
    // What no plan foresees, a few random presses may set up.
    for (size_t presses = 1 + random_.below(6); presses > 0; --presses) {
      Setting setting = attempt.walk.setting();
      solver_.scatter(everything_, setting, 3);
      hold(attempt, setting, static_cast<double>(random_.below(20)) / 30);
    }
  }
  steer_to(attempt, target);
  progress[index] = std::max(progress[index], attempt.progress);
  finish(attempt);
}

void Search::cover(int patience) {
  constexpr int rounds_for_weight = 4;
  for (int round = 0, fruitless = 0; fruitless < patience; ++round) {
    const size_t score = score_;
    for (size_t part = 0; part < coverage.parts().size(); ++part) {
      const Coverage::Reach reach = coverage.reach(part);
      if (reach == Coverage::Reach::none || (reach == Coverage::Reach::faint && fruitless < rounds_for_weight))
        try_part(part, round);
    }
    fruitless = score_ > score ? 0 : fruitless + 1;
  }
}

// Where a node works out one of its expressions.
std::vector<Target> Search::targets_in(const Node& node, const Expression& expression) const {
  const StateChart* machine = node.about.chart;
  std::vector<Target> targets;
  if (machine == nullptr) {
    for (const Coverage::Part& part : coverage.parts()) {
      if (part.node == node.id && part.kind >= Coverage::Kind::montage)
        targets.push_back({&node, part.kind, part.index, part.section});
    }
    targets.push_back({&node});
    return targets;
  }
  for (const Transition& leg : machine->transitions) {
    const bool gated = leg.from_conduit && machine->conduits[leg.from].when.text == expression.text;
    if (!gated && leg.when.text != expression.text) continue;
    const std::vector<const Way*> ways = planner_.ways(node).through(leg.id);
    if (!ways.empty()) targets.push_back({&node, Coverage::Kind::transition, leg.id, -1, ways[0]});
  }
  return targets;
}

void Search::seek_infinities() {
  const auto seek = [&](const Expression& expression, std::vector<Target> targets) {
    for (Target& target : targets) {
      for (const Need& hazard : hazards_in(expression, target.node->id)) {
        target.then = hazard;
        Attempt attempt{start_for(target, 0), 1};
        // A plan shuns inputs that stop a variable, so those are tried without one.
        const Problem problem{hazard, planner_.plan({target.node}, attempt.walk, 0).move.preferences, -1, true};
        const Solver::Solution stop =
            solver_.solve(problem, attempt.walk, Horizon::settled, attempt.walk.setting(), tries_to_aim);
        const size_t known = stops.size();
        if (stop.met) {
          Attempt direct = attempt;
          hold(direct, stop.setting, 4);
          finish(direct);
          if (stops.size() > known) continue;
        }
        steer_to(attempt, target);
        finish(attempt);
      }
    }
  };
  for (const Variable& variable : stage_.graph.program.variables()) seek(variable.expression, {{stage_.graph.output}});
  for (const std::unique_ptr<Node>& node : stage_.graph.nodes) {
    for (const Node::KeyedExpression& each : node->expressions) {
      if (node->used && !hazards_in(each.expression, -1).empty())
        seek(each.expression, targets_in(*node, each.expression));
    }
  }
}

std::vector<Script> Search::enter_rings() {
  std::vector<Script> scripts;
  for (const std::unique_ptr<Node>& node : stage_.graph.nodes) {
    if (!node->used || node->about.chart == nullptr) continue;
    const Ways& ways = planner_.ways(*node);
    for (const std::vector<const Way*>& ring : ways.rings()) {
      const auto there = branches_.find({node->id, ring[0]->from});
      if (there == branches_.end()) continue;
      Attempt attempt{there->second[0]};
      Problem problem{{}, planner_.plan({node.get()}, attempt.walk, 0).move.preferences};
      for (const Way* way : ring) problem.need.add(ways.to_take(*way));
      // A short wait in each state is still a flicker.
      attempt.walk.clocks[node->id].state_time = 0.1;
      const Solver::Solution all_open =
          solver_.solve(problem, attempt.walk, Horizon::settled, attempt.walk.setting(), 2 * tries_on_the_way);
      const Setting steady = attempt.walk.without_triggers(all_open.setting);
      if (all_open.met && steady == all_open.setting && tick(attempt, steady)) scripts.push_back(attempt.walk.script);
    }
  }
  return scripts;
}

Script Search::vary(const Node& node, const Expression& expression) {
  constexpr int changes = 4;
  Attempt attempt{Walk(stage_)};
  steer_to(attempt, {&node});
  hold(attempt, attempt.walk.setting(), 0.5);
  for (int change = 0; change < changes; ++change) {
    Setting setting = attempt.walk.setting();
    if (expression.type() == Type::boolean) {
      const bool holds = solver_.meets(Need::truth(expression, true), attempt.walk, setting);
      const Problem flip{Need::truth(expression, !holds), planner_.plan({&node}, attempt.walk, 0).move.preferences};
      setting = solver_.solve(flip, attempt.walk, Horizon::settled, setting, tries_on_the_way).setting;
    } else {
      solver_.scatter(Need::truth(expression, true), setting, 1);
    }
    hold(attempt, setting, 0.7);
  }
  finish(attempt);
  return attempt.walk.script;
}

std::vector<Script> Search::vary_expressions() {
  std::vector<Script> scripts;
  for (const std::unique_ptr<Node>& node : stage_.graph.nodes) {
    for (const auto& [key, expression] : node->expressions) {
      if (node->used && node->about.chart == nullptr && !expression.is_constant())
        scripts.push_back(vary(*node, expression));
    }
  }
  return scripts;
}

}  // namespace posebake::exploring
