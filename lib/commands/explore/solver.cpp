#include "commands/explore/solver.h"

namespace posebake::exploring {

// One solving of one problem.
class Solver::Descent {
 public:
  Descent(Solver& solver, const Problem& problem, const Walk& walk, Horizon horizon, int tries)
      : solver_(solver), problem_(problem), walk_(walk), horizon_(horizon), tries_(tries) {}

  Solution run(Setting from) {
    constexpr int most_sweeps = 8;
    at_ = std::move(from);
    score_ = measure();
    if (score_ == Score{}) return {at_, true};
    Reads reads = solver_.reads_of(problem_.need);
    solver_.distance_.gather(problem_.preferences, reads);
    unknowns_ = solver_.unknowns_for(reads, horizon_ != Horizon::eventually);
    constants_.assign(reads.constants.begin(), reads.constants.end());
    Setting best = at_;
    for (Score best_score = score_; tries_ > 0 && !unknowns_.empty(); perturb(best)) {
      for (int sweeps = 0; sweeps < most_sweeps && sweep();) ++sweeps;
      if (score_ < best_score) std::tie(best, best_score) = std::pair(at_, score_);
      if (best_score.first == 0) return {best, true};
    }
    return {best, score_.first == 0 && at_ == best};
  }

 private:
  // The need's distance, then the preferences'.
  using Score = std::pair<double, double>;

  Score measure() {
    --tries_;
    const double broken = solver_.predict(walk_, horizon_, at_, problem_.waits_for) || problem_.may_break ? 0 : 1e6;
    const double need = solver_.distance_.distance(problem_.need, solver_.values_, solver_.clocks_);
    return {broken + need, solver_.distance_.distance(problem_.preferences, solver_.values_, solver_.clocks_)};
  }

  // Keeps the value only if it is better.
  bool attempt(const Unknown& unknown, double value) {
    const double before = at_[unknown.slot];
    value = fitted(unknown, value);
    if (unknown.slot == Values::time_slot) value = std::max(value, walk_.ahead.slots[unknown.slot]);
    if (value == before || tries_ <= 0 || score_ == Score{}) return false;
    at_[unknown.slot] = value;
    const Score score = measure();
    const bool better = score < score_;
    if (better) score_ = score;
    if (!better) at_[unknown.slot] = before;
    return better;
  }

  // Steps are powers of ten, so that the values are ones that a person would write.
  bool slide(const Unknown& unknown) {
    if (unknown.domain == Domain::flag) return attempt(unknown, 1 - at_[unknown.slot]);
    const auto moved = [&](double by) { return attempt(unknown, std::round((at_[unknown.slot] + by) * 1e6) / 1e6); };
    bool improved = false;
    for (const double size : {1.0, 10.0, 100.0, 0.1, 0.01, 1e-3, 1e-4, 1e-6}) {
      for (const double step : {size, -size}) {
        for (double stride = step; moved(stride);) {
          improved = true;
          for (stride *= 2; moved(stride);) stride *= 2;
          stride = step;
        }
      }
      if (!improved && size < 0.1 && score_.first == 0) break;
    }
    return improved;
  }

  bool leap(const Unknown& unknown) {
    constexpr size_t most_constants = 16;
    bool improved = unknown.domain != Domain::flag && attempt(unknown, 0);
    for (size_t i = 0; unknown.domain != Domain::flag && i < std::min(constants_.size(), most_constants); ++i) {
      const double constant = constants_.size() > most_constants ? solver_.random_.pick(constants_) : constants_[i];
      for (const double value : {constant, constant + 1, constant - 1, -constant}) improved |= attempt(unknown, value);
    }
    return improved;
  }

  bool sweep() {
    bool improved = false;
    for (const Unknown& unknown : unknowns_) {
      if (unknown.slot == Values::time_remaining_slot && at_[unknown.slot] > 1e3) improved |= leap(unknown);
      improved |= slide(unknown);
    }
    for (size_t i = 0; i < unknowns_.size() && !improved; ++i) improved = leap(unknowns_[i]);
    return improved && score_ != Score{};
  }

  void perturb(const Setting& best) {
    Random& random = solver_.random_;
    at_ = best;
    const size_t odds = 1 + random.below(3);
    for (size_t i = unknowns_.size(); i > 0; --i) {
      std::swap(unknowns_[i - 1], unknowns_[random.below(i)]);
      if (random.one_in(odds)) at_[unknowns_[i - 1].slot] = solver_.drawn(unknowns_[i - 1], constants_);
    }
    at_[Values::time_slot] = std::max(at_[Values::time_slot], walk_.ahead.slots[Values::time_slot]);
    score_ = measure();
    // A perturb that lands on the answer as the tries run out still counts.
    if (score_.first == 0) tries_ = std::max(tries_, 1);
  }

  Solver& solver_;
  const Problem& problem_;
  const Walk& walk_;
  Horizon horizon_;
  int tries_;
  std::vector<Unknown> unknowns_;
  std::vector<double> constants_;
  Setting at_;
  Score score_;
};

Solver::Solver(const Stage& stage, Random& random) : stage_(stage), random_(random), distance_(stage.graph.program) {
  for (const Input& input : stage.inputs) {
    const Domain domain = input.type() == Type::boolean        ? Domain::flag
                          : input.kind == Input::Kind::request ? Domain::request
                          : input.kind == Input::Kind::integer ? Domain::whole
                          : input.kind == Input::Kind::rotator ? Domain::angle
                                                               : Domain::real;
    for (int part = 0; part < input.part_count(); ++part) {
      if (!stage.held[input.slot + part]) unknowns_.push_back({input.slot + part, domain, true, input.options.size()});
    }
  }
  for (const int slot : {Values::state_time_slot, Values::time_remaining_slot, Values::time_slot})
    unknowns_.push_back({slot, Domain::seconds, false});
  for (const Query& query : stage.graph.program.queries())
    unknowns_.push_back({query.slot, query.op == Op::fired ? Domain::flag : Domain::part, false});
}

Reads Solver::reads_of(const Need& need) const {
  Reads reads;
  distance_.gather(need, reads);
  return reads;
}

std::vector<Solver::Unknown> Solver::unknowns_for(const Reads& reads, bool inputs_only) const {
  std::vector<Unknown> chosen;
  for (const Unknown& unknown : unknowns_) {
    const auto past = reads.slots.upper_bound(unknown.slot);
    if (past == reads.slots.begin() || (inputs_only && !unknown.is_input)) continue;
    // A vector is read by its first slot.
    const int first = *std::prev(past);
    const Input* input = unknown.is_input && first != unknown.slot ? stage_.graph.program.input_at(first) : nullptr;
    if (first == unknown.slot || (input != nullptr && unknown.slot < first + slots_of(input->type())))
      chosen.push_back(unknown);
  }
  return chosen;
}

double Solver::fitted(const Unknown& unknown, double value) {
  value = std::clamp(value, -1e9, 1e9);
  // clang-format off
  switch (unknown.domain) {
    case Domain::flag: return value != 0 ? 1 : 0;
    case Domain::whole: return std::round(value);
    case Domain::request:
      if (value < 0) return Input::no_request;
      return unknown.options == 0 ? value : std::min(std::round(value), static_cast<double>(unknown.options - 1));
    case Domain::angle: return math::normalize_angle(value);
    case Domain::part: return std::clamp(value, 0.0, 1.0);
    case Domain::seconds: return std::max(value, 0.0);
    default: return value;
  }
  // clang-format on
}

double Solver::drawn(const Unknown& unknown, const std::vector<double>& constants) {
  if (unknown.domain == Domain::flag) return random_.one_in(2) ? 1 : 0;
  if (unknown.options > 0)
    return random_.one_in(2) ? Input::no_request : static_cast<double>(random_.below(unknown.options));
  const double around = constants.empty() || random_.one_in(4) ? 0 : random_.pick(constants);
  const double side = random_.one_in(4) ? -1 : 1;
  const double spread = random_.one_in(2) ? 10 : unknown.domain == Domain::angle ? 0.2 : 1;
  const double offset = random_.one_in(3) ? 0 : (static_cast<double>(random_.below(21)) - 10) / spread;
  return fitted(unknown, std::round((side * around + offset) * 1e6) / 1e6);
}

void Solver::scatter(const Need& need, Setting& setting, size_t odds) {
  const Reads reads = reads_of(need);
  const std::vector<double> constants(reads.constants.begin(), reads.constants.end());
  for (const Unknown& unknown : unknowns_for(reads, true)) {
    if (random_.one_in(odds)) setting[unknown.slot] = drawn(unknown, constants);
  }
}

bool Solver::predict(const Walk& walk, Horizon horizon, const Setting& setting, int waits_for) {
  values_ = walk.ahead;
  clocks_ = walk.clocks;
  for (const Unknown& unknown : unknowns_) {
    if (unknown.is_input || horizon == Horizon::eventually) values_.slots[unknown.slot] = setting[unknown.slot];
  }
  if (horizon == Horizon::eventually && waits_for >= 0)
    clocks_[waits_for] = {setting[Values::state_time_slot], setting[Values::time_remaining_slot]};
  // On a first tick each function with a memory gives its target, which is where it settles. Any search starts so,
  // which also makes the memories.
  const bool settles = horizon != Horizon::next_tick || walk.player.tick() < 0;
  std::fill(memories_.begin(), memories_.end(), Memory());
  try {
    stage_.graph.program.run(values_, memories_, settles);
    return true;
  } catch (const Error&) {
    return false;
  }
}

bool Solver::meets(const Need& need, const Walk& walk, const Setting& setting) {
  return predict(walk, Horizon::next_tick, setting, -1) && distance_.distance(need, values_, clocks_) == 0;
}

Solver::Solution Solver::solve(const Problem& problem, const Walk& walk, Horizon horizon, Setting from, int tries) {
  if (problem.waits_for >= 0) {
    from[Values::state_time_slot] = walk.clocks[problem.waits_for].state_time;
    from[Values::time_remaining_slot] = walk.clocks[problem.waits_for].time_remaining;
  }
  return Descent(*this, problem, walk, horizon, tries).run(std::move(from));
}

}  // namespace posebake::exploring
