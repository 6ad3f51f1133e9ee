#include "analysis/formulas.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "expression/tokens.h"

namespace posebake {
namespace {

constexpr Interval any_angle{-180, 180}, zero_to_one{0, 1}, not_negative{0, endless_value};

constexpr const char* clock_names[Values::first_free_slot] = {"time", "dt", "state_time", "time_remaining"};

Interval hull(const Interval& a, const Interval& b) { return {std::min(a.least, b.least), std::max(a.most, b.most)}; }
Interval lesser(const Interval& a, const Interval& b) { return {std::min(a.least, b.least), std::min(a.most, b.most)}; }
Interval greater(const Interval& a, const Interval& b) {
  return {std::max(a.least, b.least), std::max(a.most, b.most)};
}
Interval opposite(const Interval& a) { return {-a.most, -a.least}; }
Interval sum_of(const Interval& a, const Interval& b) { return {a.least + b.least, a.most + b.most}; }
bool is_angle(const Interval& a) { return a.least >= -180 && a.most <= 180; }

template <class Combine>
Interval over_corners(const Interval& a, const Interval& b, Combine combine) {
  const auto corners = {combine(a.least, b.least), combine(a.least, b.most), combine(a.most, b.least),
                        combine(a.most, b.most)};
  const bool undefined = std::any_of(corners.begin(), corners.end(), [](double x) { return std::isnan(x); });
  return undefined ? Interval{} : Interval{std::min(corners), std::max(corners)};
}

Interval product_of(const Interval& a, const Interval& b) {
  return over_corners(a, b, [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; });
}

Interval range_of(const Formula& formula, const std::vector<Interval>& x) {
  // clang-format off
  switch (formula.op) {
    case Op::negate: return opposite(x[0]);
    case Op::add: return sum_of(x[0], x[1]);
    case Op::subtract: return sum_of(x[0], opposite(x[1]));
    case Op::multiply: return product_of(x[0], x[1]);
    case Op::divide: return x[1].least > 0 || x[1].most < 0 ? over_corners(x[0], x[1], std::divides<>()) : Interval{};
    case Op::modulo: return hull({0, 0}, x[1]);
    case Op::min: return lesser(x[0], x[1]);
    case Op::max: return greater(x[0], x[1]);
    case Op::clamp: return lesser(greater(x[0], x[1]), x[2]);
    case Op::abs: return greater(greater(x[0], opposite(x[0])), {0, 0});
    case Op::floor: case Op::ceil: case Op::round: return {std::floor(x[0].least), std::ceil(x[0].most)};
    case Op::sqrt: return {std::sqrt(std::max(x[0].least, 0.0)), std::sqrt(std::max(x[0].most, 0.0))};
    case Op::lerp: return x[2].least >= 0 && x[2].most <= 1 ? hull(x[0], x[1]) : Interval{};
    case Op::choose: return hull(x[1], x[2]);
    case Op::map_range: return hull(x[3], x[4]);
    case Op::sign: case Op::sin: case Op::cos: case Op::normalize: case Op::forward: return {-1, 1};
    case Op::length: case Op::size2d: return not_negative;
    case Op::look_at: return formula.slot == 0 ? Interval{-90, 90} : any_angle;
    case Op::atan2: case Op::direction: return any_angle;
    case Op::normalize_angle: return is_angle(x[0]) && x[0].least > -180 ? x[0] : any_angle;
    // The short way between two angles less than half a turn apart stays between them.
    case Op::interp_angle_to: return is_angle(x[0]) && x[0].most - x[0].least <= 180 ? x[0] : any_angle;
    case Op::quantize_angle: {
      const double half_step = std::ldexp(180.0, -static_cast<int>(std::clamp(x[1].least, 0.0, 52.0)));
      const Interval widened = sum_of(x[0], {-half_step, half_step});
      return is_angle(widened) && widened.least > -180 ? widened : any_angle;
    }
    case Op::interp_to: case Op::replicate: return x[0];
    default: return {};
  }
  // clang-format on
}

bool keeps_whole(Op op) {
  const auto keeping = {Op::negate, Op::add, Op::subtract, Op::multiply, Op::modulo,   Op::min,
                        Op::max,    Op::abs, Op::clamp,    Op::choose,   Op::replicate};
  return std::find(keeping.begin(), keeping.end(), op) != keeping.end();
}

// Whether each part of its result needs every part of its arguments.
bool mixes_parts(const Term& term) {
  return slots_of(term.type) == 1 || term.op == Op::cross || term.op == Op::normalize || term.op == Op::look_at ||
         term.op == Op::forward;
}

}  // namespace

Place Formula::place() const { return place_within(source->place, source->text, source->terms[term].begin); }

std::string Formula::text() const { return shortened(source->text_of(term)); }

Formulas::Formulas(const Program& program, bool settled) : settled_(settled) {
  for (int slot = 0; slot < Values::first_free_slot; ++slot) {
    slots_[slot] = {add({.op = Op::read, .slot = slot, .range = not_negative, .name = clock_names[slot]})};
  }
  for (const Input& input : program.inputs()) {
    const std::vector<std::string> parts = component_names(input.type());
    for (int part = 0; part < slots_of(input.type()); ++part) {
      slots_[input.slot].push_back(
          add({.op = Op::read,
               .slot = input.slot + part,
               .is_bool = input.type() == Type::boolean,
               .is_whole = input.steps() && (input.kind != Input::Kind::request || !input.options.empty()),
               .range = input.type() == Type::rotator ? any_angle : Interval{},
               .name = parts.empty() ? input.name : input.name + "." + parts[part]}));
    }
  }
  // A variable's slot comes after those of the variables that it reads.
  std::map<int, const Variable*> in_order;
  for (const Variable& variable : program.variables()) in_order[variable.slot] = &variable;
  for (const auto& [slot, variable] : in_order) {
    const Parts& parts = slots_[slot] = parts_of(variable->expression);
    if (parts.size() == 1 && formulas_[parts[0]].name.empty()) formulas_[parts[0]].name = variable->name;
  }
}

Formulas::Parts Formulas::parts_of(const Expression& expression) {
  std::vector<Parts> lowered;
  for (int index = 0; index <= expression.root(); ++index) {
    const Term& term = expression.terms[index];
    const size_t first_new = formulas_.size();
    lowered.push_back(lower(term, lowered));
    for (size_t made = first_new; made < formulas_.size(); ++made) {
      formulas_[made].source = &expression;
      formulas_[made].term = index;
    }
  }
  return lowered.back();
}

Formulas::Parts Formulas::lower(const Term& term, const std::vector<Parts>& lowered) {
  if (term.op == Op::read) return slots_.at(term.slot);
  if (term.op == Op::component) return {lowered[term.arguments[0]][term.slot]};
  if (settled_ && has_memory(term.op)) return lowered[term.arguments[0]];
  if (term.op == Op::weight_of || term.op == Op::fired) {
    return {add({.op = term.op, .slot = term.slot, .is_bool = term.op == Op::fired, .range = zero_to_one})};
  }
  Parts parts;
  for (int part = 0; part < slots_of(term.type); ++part) {
    const int plain = lower_part(term, part, lowered);
    const bool wraps = term.type == Type::rotator && !has_memory(term.op) && term.op != Op::choose;
    const bool within = formulas_[plain].range.least > -180 && formulas_[plain].range.most <= 180;
    parts.push_back(wraps && !within ? add({.op = Op::normalize_angle, .arguments = {plain}}) : plain);
  }
  return parts;
}

int Formulas::lower_part(const Term& term, int part, const std::vector<Parts>& lowered) {
  if (term.op == Op::vector || term.op == Op::rotator) return lowered[term.arguments[part]][0];
  Formula formula{.op = term.op == Op::delta_rotator ? Op::subtract : term.op,
                  .value = term.value,
                  .is_bool = term.type == Type::boolean};
  if (term.op == Op::interp_to && term.type == Type::rotator) formula.op = Op::interp_angle_to;
  for (int i = 0; i < term.count; ++i) {
    const Parts& argument = lowered[term.arguments[i]];
    if (mixes_parts(term)) {
      formula.arguments.insert(formula.arguments.end(), argument.begin(), argument.end());
    } else {
      formula.arguments.push_back(argument[argument.size() == 1 ? 0 : part]);
    }
  }
  if (mixes_parts(term)) formula.slot = part;
  // Rotators are mixed the short way round, so the result need not lie between the two.
  if (term.op == Op::lerp && term.type == Type::rotator) formula.op = Op::atan2;
  return add(std::move(formula));
}

int Formulas::add(Formula formula) {
  const auto [found, is_new] = known_.try_emplace({formula.op, formula.arguments, formula.value, formula.slot},
                                                  static_cast<int>(formulas_.size()));
  if (!is_new) return found->second;
  derive(formula);
  formulas_.push_back(std::move(formula));
  return found->second;
}

void Formulas::derive(Formula& formula) const {
  if (formula.op == Op::constant) {
    formula.range = {formula.value, formula.value};
    formula.is_whole = formula.value == std::floor(formula.value);
  } else if (formula.is_bool) {
    formula.range = zero_to_one;
    formula.is_whole = true;
  }
  formula.unclamped = formula.range;
  if (formula.arguments.empty() || formula.is_bool) return;

  std::vector<Interval> ranges, unclamped;
  for (const int argument : formula.arguments) {
    ranges.push_back(formulas_[argument].range);
    unclamped.push_back(formulas_[argument].unclamped);
  }
  const Op op = formula.op;
  formula.range = range_of(formula, ranges);
  if (!(formula.range.least <= formula.range.most)) formula.range = {};
  formula.unclamped = op == Op::clamp                  ? hull(unclamped[0], formula.range)
                      : op == Op::min || op == Op::max ? hull(unclamped[0], unclamped[1])
                      : op == Op::map_range            ? Interval{}
                                                       : range_of(formula, unclamped);

  const auto is_whole = [&](int argument) { return formulas_[argument].is_whole; };
  formula.is_whole = op == Op::floor || op == Op::ceil || op == Op::round || op == Op::sign ||
                     (keeps_whole(op) && std::all_of(formula.arguments.begin(), formula.arguments.end(), is_whole));

  // Replication makes steps again, so smoothing after it is not a second one.
  if (op == Op::replicate) return;
  std::optional<int> fewest;
  for (const int argument : carried(formula)) {
    const Formula& from = formulas_[argument];
    formula.most_smoothings = std::max(formula.most_smoothings, from.most_smoothings);
    if (from.range.least < from.range.most)
      fewest = std::min(fewest.value_or(from.fewest_smoothings), from.fewest_smoothings);
  }
  formula.most_smoothings += smooths(formula) ? 1 : 0;
  formula.fewest_smoothings = fewest.value_or(0) + (smooths(formula) ? 1 : 0);
}

bool Formulas::smooths(const Formula& formula) const {
  return (formula.op == Op::interp_to || formula.op == Op::interp_angle_to) &&
         formulas_[formula.arguments[1]].range.most > 0;
}

std::span<const int> Formulas::carried(const Formula& formula) const {
  const std::span<const int> all = formula.arguments;
  if (formula.is_bool) return {};
  if (formula.op == Op::choose) return all.subspan(1);
  return has_memory(formula.op) ? all.first(1) : all;
}

std::vector<int> Formulas::dependencies_of(int index) const {
  std::vector<int> found{index};
  std::set<int> seen{index};
  for (size_t next = 0; next < found.size(); ++next) {
    for (const int argument : formulas_[found[next]].arguments) {
      if (seen.insert(argument).second) found.push_back(argument);
    }
  }
  return found;
}

}  // namespace posebake
