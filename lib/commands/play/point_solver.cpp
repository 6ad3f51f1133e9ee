#include "commands/play/point_solver.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace posebake::play {
namespace {

class PointSolver {
 public:
  using Pair = std::array<double, 2>;

  // One number of one input.
  struct Knob {
    int input;
    int slot;
  };

  PointSolver(const Graph& graph, Values from, const SpacePlot& space, std::span<const double> point)
      : program_(graph.program), values_(std::move(from)), space_(space), point_(point) {}

  // Those that move an axis, from where the inputs are or from near there: no direction changes at speed 0.
  std::vector<Knob> knobs() {
    constexpr size_t most = 8;
    std::vector<Knob> all, moving;
    for (int index = 0; index < static_cast<int>(program_.inputs().size()); ++index) {
      const Input& input = program_.inputs()[index];
      for (int part = 0; part < input.part_count() && !input.steps(); ++part) all.push_back({index, input.slot + part});
    }
    const Pair before = miss();
    for (size_t i = 0; i < all.size() && moving.size() < most; ++i) {
      const double held = values_.slots[all[i].slot];
      const auto moves_at = [&](double value) {
        values_.slots[all[i].slot] = value;
        return miss() != before;
      };
      if (std::ranges::any_of(std::array{held + 1, held - 1, 0.0, 30.0, -30.0}, moves_at)) moving.push_back(all[i]);
      values_.slots[all[i].slot] = held;
    }
    return moving;
  }

  // Returns the knobs' best values, and how far those miss.
  std::pair<Pair, double> descend(std::span<const Knob> knobs, std::optional<Pair> start) {
    constexpr int most_steps = 30;
    const std::vector<double> held = values_.slots;
    Pair at = start.value_or(Pair{held[knobs.front().slot], held[knobs.back().slot]});
    const auto miss_at = [&](const Pair& values) {
      for (size_t i = 0; i < knobs.size(); ++i) values_.slots[knobs[i].slot] = values[i];
      return miss();
    };
    Pair now = miss_at(at);
    for (int step = 0; step < most_steps && size_of(now) > close_enough; ++step) {
      const Pair move =
          newton_step(now, miss_at({at[0] + nudge, at[1]}), knobs.size() > 1 ? miss_at({at[0], at[1] + nudge}) : now);
      bool is_better = false;
      for (int halvings = 0; halvings < 10 && !is_better; ++halvings) {
        const Pair next{at[0] + move[0] / (1 << halvings), at[1] + move[1] / (1 << halvings)};
        const Pair then = miss_at(next);
        is_better = size_of(then) < size_of(now);
        if (is_better) std::tie(at, now) = std::pair(next, then);
      }
      if (!is_better) break;
    }
    values_.slots = held;
    return {at, size_of(now)};
  }

  static constexpr double close_enough = 1e-10;

 private:
  static constexpr double nudge = 1e-4, far = 1e9;

  static double size_of(const Pair& miss) { return miss[0] * miss[0] + miss[1] * miss[1]; }

  // Least squares, damped a little so that a knob which does nothing stays where it is.
  static Pair newton_step(const Pair& now, const Pair& with_first, const Pair& with_second) {
    const Pair a{(with_first[0] - now[0]) / nudge, (with_first[1] - now[1]) / nudge};
    const Pair b{(with_second[0] - now[0]) / nudge, (with_second[1] - now[1]) / nudge};
    const double damping = 1e-9 * (size_of(a) + size_of(b)) + 1e-30;
    const double aa = size_of(a) + damping, bb = size_of(b) + damping, ab = a[0] * b[0] + a[1] * b[1];
    const double ar = a[0] * now[0] + a[1] * now[1], br = b[0] * now[0] + b[1] * now[1];
    const double determinant = aa * bb - ab * ab;
    return {(ab * br - bb * ar) / determinant, (ab * ar - aa * br) / determinant};
  }

  // On each axis, as a part of its range.
  Pair miss() {
    Pair miss{};
    try {
      // On a first tick a smoothed value is its target.
      program_.run(values_, memories_, true);
      for (size_t i = 0; i < space_.axes.size(); ++i) {
        const SpacePlot::Axis& axis = space_.axes[i];
        miss[i] = (axis.value->number(values_) - point_[i]) / (axis.most > axis.least ? axis.most - axis.least : 1);
        if (axis.wraps) miss[i] -= std::round(miss[i]);
      }
    } catch (const Error&) {
      return {far, far};
    }
    return std::isfinite(size_of(miss)) ? miss : Pair{far, far};
  }

  const Program& program_;
  Values values_;
  std::vector<Memory> memories_;
  const SpacePlot& space_;
  std::span<const double> point_;
};

}  // namespace

std::vector<InputChange> inputs_for_point(const Graph& graph, Values from, const SpacePlot& space,
                                          std::span<const double> point) {
  using Pair = PointSolver::Pair;
  PointSolver solver(graph, from, space, point);
  const std::vector<PointSolver::Knob> knobs = solver.knobs();
  std::vector<std::vector<PointSolver::Knob>> choices;
  for (size_t second = 0; second < knobs.size(); ++second) {
    if (space.axes.size() == 1 || knobs.size() == 1) choices.push_back({knobs[second]});
    for (size_t first = 0; first < second && space.axes.size() > 1; ++first)
      choices.push_back({knobs[first], knobs[second]});
  }
  const std::vector<PointSolver::Knob>* best_choice = nullptr;
  std::pair<Pair, double> best{{}, 1e6};
  const std::optional<Pair> starts[] = {std::nullopt, Pair{0, 0}, Pair{1, 1}, Pair{-1, -1}};
  for (size_t i = 0; i < choices.size() * std::size(starts) && best.second > PointSolver::close_enough; ++i) {
    const std::pair<Pair, double> found = solver.descend(choices[i / std::size(starts)], starts[i % std::size(starts)]);
    if (found.second < 0.999 * best.second)
      std::tie(best, best_choice) = std::pair(found, &choices[i / std::size(starts)]);
  }
  if (best_choice == nullptr) return {};
  // Four decimals are fine enough for a hand, and keep a recording readable.
  for (size_t i = 0; i < best_choice->size(); ++i)
    from.slots[(*best_choice)[i].slot] = std::round(best.first[i] * 1e4) / 1e4;
  std::vector<InputChange> changes;
  for (const PointSolver::Knob& knob : *best_choice) {
    const Input& input = graph.program.inputs()[knob.input];
    if (changes.empty() || changes.back().index != knob.input)
      changes.emplace_back(input, knob.input, from.get(input.slot, input.type()));
  }
  return changes;
}

}  // namespace posebake::play
