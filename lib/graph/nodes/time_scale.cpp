#include "graph/playback/time_scale.h"

#include "base/text.h"
#include "graph/load/builder.h"

namespace posebake {
namespace {

const Keys time_scale_keys{"a time scale",
                           {{"pose", "!pose", "the pose whose clips, fades and state times run at the rate"},
                            {"rate", "!expression", "how fast they run; 0 holds them"}},
                           {&common_node_keys}};

class TimeScaleNode : public Node {
 public:
  explicit TimeScaleNode(NodeLoader& from) : pose_(from.pose("pose")), rate_(from.number("rate", 1)) {
    if (pose_->cached) {
      from.fields["pose"].fail(fmt::format("\"{}\" is cached, so it runs at one rate for all its users", pose_->name),
                               "put the time scale inside the cached pose, or write {like: NAME, cached: false}");
    }
    if (parse_number(rate_.text).value_or(0) < 0)
      from.fields["rate"].fail("fades and states cannot run backwards", "give the clips a negative `rate` instead");
    readings = {"rate"};
  }

  Advance advance(Control& control, const Visit& visit) const override {
    const TimeScale scale(control, clock_number(rate_, control.values));
    control.state<double>(*this) = scale.rate();
    return scale.outside(control.advance(*pose_, scale.inside(visit)));
  }

  PoseRef emit(Control& control, Recipe& recipe) const override { return control.emit(*pose_, recipe); }

  void report(Control& control, NodeReport& report) const override {
    report.add_child(0, 1);
    report.numbers.push_back({"rate", control.state<double>(*this)});
  }

  void describe(NodeDescription& out) const override { out.keeps_still_channels = true; }

 private:
  const Node* pose_;
  Expression rate_;
};

}  // namespace

extern const NodeType time_scale_node{"time_scale", &time_scale_keys, load_node<TimeScaleNode>};

}  // namespace posebake
