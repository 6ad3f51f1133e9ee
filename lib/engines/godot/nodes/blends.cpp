// The nodes that weigh their inputs, or change their time, by one number.
#include <fmt/core.h>

#include "engines/godot/nodes/tree_node.h"

namespace posebake::godot {
namespace {

const Keys amount_keys{"a blend", {{"amount", "!expression", "its parameter"}}, {&blending_keys}};
const Keys time_scale_keys{"a TimeScale", {{"rate", "!expression", "its `scale`"}}, {&blending_keys}};
const Keys time_seek_keys{"a TimeSeek",
                          {{"request", "!expression", "a time, or -1"},
                           {"saved_request", "number", "one that the scene was saved with (-1)"},
                           {"explicit_elapse", "bool", "whether the seek is external (true)"}},
                          {&blending_keys}};

constexpr double open_end = Requirement::open_end;

class Weigher : public GraphNode<> {
 public:
  void report(Control& control, NodeReport& report) const override {
    GraphNode::report(control, report);
    report.numbers.push_back({"amount", amount_.number(control.values)});
  }

 protected:
  Weigher(NodeLoader& from, std::vector<std::string> ports) : GraphNode(from), amount_(from.number("amount", 0)) {
    labels = std::move(ports);
    readings = {"amount"};
    load_inputs(from, labels.size());
  }

  Timing weigh(size_t input, const Turn& turn, double weight, Gate gate = Gate::all) const {
    return play_input(input, turn, static_cast<float>(weight), gate, syncs_);
  }

  // An input that is added, and has its full weight when the amount is `sign`.
  void describe_added(NodeDescription& out, size_t input, double sign) const {
    offer(out, input, {&amount_, sign > 0 ? 1 : -open_end, sign > 0 ? open_end : -1});
    out.children[input].role = PoseSource::Role::add;
    describe_as_layer(out.children[input], amount_);
  }

  Expression amount_;
};

class Blend2 : public Weigher {
 public:
  explicit Blend2(NodeLoader& from) : Weigher(from, {"in", "blend"}) {}

  const GraphClip* endless_loop() const override { return endless_loop_in(0, 2); }

  void describe(NodeDescription& out) const override {
    GraphNode::describe(out);
    offer(out, 0, {&amount_, -open_end, 0});
    offer(out, 1, {&amount_, 1, open_end});
    describe_as_layer(out.children[1], amount_);
  }

 private:
  Timing play(const Turn& turn) const override {
    const double amount = amount_.number(turn.values());
    const Timing first = weigh(0, turn, 1 - amount, Gate::rest), second = weigh(1, turn, amount, Gate::filtered);
    return amount > 0.5 ? second : first;
  }
};

class Blend3 : public Weigher {
 public:
  explicit Blend3(NodeLoader& from) : Weigher(from, {"-blend", "in", "+blend"}) {}

  const GraphClip* endless_loop() const override { return endless_loop_in(0, 3); }

  void describe(NodeDescription& out) const override {
    GraphNode::describe(out);
    offer(out, 0, {&amount_, -open_end, -1});
    offer(out, 1, {&amount_, 0, 0});
    offer(out, 2, {&amount_, 1, open_end});
  }

 private:
  Timing play(const Turn& turn) const override {
    const double amount = amount_.number(turn.values());
    const Timing low = weigh(0, turn, std::max(0.0, -amount)), middle = weigh(1, turn, 1 - std::abs(amount));
    const Timing high = weigh(2, turn, std::max(0.0, amount));
    return amount > 0.5 ? high : amount < -0.5 ? low : middle;
  }
};

class Add2 : public Weigher {
 public:
  explicit Add2(NodeLoader& from) : Weigher(from, {"in", "add"}) {}

  const GraphClip* endless_loop() const override { return endless_loop_in(0, 1); }

  void describe(NodeDescription& out) const override {
    GraphNode::describe(out);
    describe_added(out, 1, 1);
  }

 private:
  Timing play(const Turn& turn) const override {
    const Timing base = weigh(0, turn, 1);
    weigh(1, turn, amount_.number(turn.values()), Gate::filtered);
    return base;
  }
};

class Add3 : public Weigher {
 public:
  explicit Add3(NodeLoader& from) : Weigher(from, {"-add", "in", "+add"}) {}

  const GraphClip* endless_loop() const override { return endless_loop_in(1, 2); }

  void describe(NodeDescription& out) const override {
    GraphNode::describe(out);
    describe_added(out, 0, -1);
    describe_added(out, 2, 1);
  }

 private:
  Timing play(const Turn& turn) const override {
    const double amount = amount_.number(turn.values());
    weigh(0, turn, std::max(0.0, -amount), Gate::filtered);
    const Timing base = weigh(1, turn, 1);
    weigh(2, turn, std::max(0.0, amount), Gate::filtered);
    return base;
  }
};

class Sub2 : public Weigher {
 public:
  explicit Sub2(NodeLoader& from) : Weigher(from, {"in", "sub"}) {}

  const GraphClip* endless_loop() const override { return endless_loop_in(0, 1); }

  // The tools take a weight as how much of an input shows, whichever way.
  void report(Control& control, NodeReport& report) const override {
    Weigher::report(control, report);
    report.children.back().weight = report.weights.back().value = 0 - report.children.back().weight;
  }

  void describe(NodeDescription& out) const override {
    GraphNode::describe(out);
    describe_added(out, 1, 1);
    out.children[1].noun = "subtracted input";
  }

 private:
  Timing play(const Turn& turn) const override {
    weigh(1, turn, -amount_.number(turn.values()), Gate::filtered);
    return weigh(0, turn, 1);
  }
};

class TimeScale : public GraphNode<> {
 public:
  explicit TimeScale(NodeLoader& from) : GraphNode(from), scale_(from.number("rate", 1)) {
    readings = {"scale"};
    load_inputs(from, 1);
  }

  const GraphClip* endless_loop() const override { return endless_loop_in(0, 1); }

  void report(Control& control, NodeReport& report) const override {
    GraphNode::report(control, report);
    report.numbers.push_back({"scale", scale_.number(control.values)});
  }

 private:
  Timing play(const Turn& turn) const override {
    Turn scaled = turn;
    if (!turn.seeks) scaled.step *= scale_.number(turn.values());
    if (std::abs(scaled.step) > longest_time) {
      throw Error(place,
                  fmt::format("\"{}\" makes a step of {:.3g} s on frame {}", name, scaled.step, turn.values().frame),
                  "lower its scale");
    }
    return play_input(0, scaled, 1);
  }

  Expression scale_;
};

class TimeSeek : public GraphNode<> {
 public:
  explicit TimeSeek(NodeLoader& from)
      : GraphNode(from),
        request_(from.number("request", -1)),
        saved_(from.fields.number("saved_request", -1, -longest_time, longest_time)),
        is_external_(from.fields.flag("explicit_elapse", true)) {
    load_inputs(from, 1);
    mixer_->add_listener(*this);
  }

  const GraphClip* endless_loop() const override { return endless_loop_in(0, 1); }

  void take_requests(Control& control) const override {
    double& pending = control.state<double>(*this);
    if (mixer_->run(control).pass == 0) pending = saved_;
    if (const double time = request_.number(control.values); time >= 0) pending = time;
  }

  void describe(NodeDescription& out) const override {
    GraphNode::describe(out);
    out.pop_remedy = "seek while this branch has no weight";
  }

 private:
  Timing play(const Turn& turn) const override {
    double& pending = turn.pass->control.state<double>(*this);
    if (below(pending, 0)) return play_input(0, turn, 1);
    Turn seek = turn.seeking(pending);
    seek.external = is_external_;
    turn.store(pending, -1);
    return play_input(0, seek, 1);
  }

  Expression request_;
  double saved_;
  bool is_external_;
};

}  // namespace

extern const NodeType blend2_type{"godot.blend2", &amount_keys, load_node<Blend2>};
extern const NodeType blend3_type{"godot.blend3", &amount_keys, load_node<Blend3>};
extern const NodeType add2_type{"godot.add2", &amount_keys, load_node<Add2>};
extern const NodeType add3_type{"godot.add3", &amount_keys, load_node<Add3>};
extern const NodeType sub2_type{"godot.sub2", &amount_keys, load_node<Sub2>};
extern const NodeType time_scale_type{"godot.time_scale", &time_scale_keys, load_node<TimeScale>};
extern const NodeType time_seek_type{"godot.time_seek", &time_seek_keys, load_node<TimeSeek>};

}  // namespace posebake::godot
