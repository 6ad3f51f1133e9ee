#include <algorithm>

#include "graph/control.h"
#include "graph/load/builder.h"
#include "graph/playback/idle_children.h"
#include "recipe/blending.h"

namespace posebake {
namespace {

const Keys lerp_keys{"a lerp",
                     {{"poses", "![pose]", "the poses to mix"},
                      {"value", "!expression", "0 is the first pose, 1 the second, and 0.5 half of each"},
                      {"pause", "bool", "whether a pose stands still while it has no weight (false)"}},
                     {&common_node_keys}};

class Lerp : public Node {
 public:
  explicit Lerp(NodeLoader& from)
      : poses_(from.poses()),
        value_(from.number("value", 0)),
        pauses_(from.fields.flag("pause", false)),
        busy_(IdleChildren::busy_among(poses_)) {
    for (size_t i = 0; i < poses_.size(); ++i) labels.push_back(std::to_string(i));
    readings = {"value"};
  }

  Advance advance(Control& control, const Visit& visit) const override {
    double value = std::clamp(value_.number(control.values), 0.0, static_cast<double>(poses_.size() - 1));
    // Rounding must not give a neighbour a weight, and with it notifies.
    if (const double whole = math::floor(value + 0.5); std::abs(value - whole) < 1e-9) value = whole;
    State& state = control.state<State>(*this);
    state.value = value;
    state.idle.start_tick(control, visit, busy_, pauses_);
    state.idle.need(static_cast<int64_t>(value));
    if (value != math::floor(value)) state.idle.need(static_cast<int64_t>(value) + 1);
    Advance result;
    for (const int i : state.idle.needed()) {
      const double weight = weight_of(i, value);
      result.add(state.idle.advance(control, *poses_[i], i, visit.share(weight, pauses_)), weight);
    }
    return result;
  }

  PoseRef emit(Control& control, Recipe& recipe) const override {
    const double value = control.state<State>(*this).value;
    Mix mix(control);
    for (auto i = static_cast<size_t>(value); i < poses_.size() && weight_of(i, value) > 0; ++i) {
      mix.add(control.emit(*poses_[i], recipe), weight_of(i, value));
    }
    return mix_poses(recipe, mix.inputs());
  }

  void report(Control& control, NodeReport& report) const override {
    State& state = control.state<State>(*this);
    const double value = state.value;
    report.numbers.push_back({"value", value});
    state.idle.report(control, report, [&](int i) { return weight_of(i, value); });
    for (const int i : state.idle.needed()) {
      if (weight_of(i, value) > 0) report.weights.push_back({labels[i], weight_of(i, value)});
    }
  }

  void describe(NodeDescription& out) const override {
    out.choose_by_index(value_, 0.05, 0.05);
    out.keeps_still_channels = true;
  }

 private:
  struct State {
    double value = 0;
    IdleChildren idle;
  };

  static double weight_of(size_t pose, double value) {
    const auto lower = static_cast<size_t>(value);
    const double part = value - static_cast<double>(lower);
    return pose == lower ? 1 - part : pose == lower + 1 ? part : 0;
  }

  std::vector<const Node*> poses_;
  Expression value_;
  bool pauses_;
  std::vector<int> busy_;
};

}  // namespace

extern const NodeType lerp_node{"lerp", &lerp_keys, load_node<Lerp>};

}  // namespace posebake
