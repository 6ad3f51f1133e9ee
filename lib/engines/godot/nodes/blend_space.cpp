#include <fmt/core.h>

#include "engines/godot/nodes/tree_node.h"
#include "engines/godot/nodes/triangles.h"

namespace posebake::godot {
namespace {

const Keys space_keys{
    "a blend space",
    {{"x", "!expression", "its blend_position"},
     {"y", "expression", "and the second part of that, in two dimensions"},
     {"points", "![[number]]", "where each input lies, as [x, y, 0]"},
     {"triangles", "[[integer]]", "the points of each (Delaunay's)"},
     {"mode", "integer", "0 blends, 1 plays the nearest point, and 2 also carries the time over (0)"}},
    {&blending_keys}};

class PointSpace : public GraphNode<> {
 public:
  explicit PointSpace(NodeLoader& from)
      : GraphNode(from),
        x_(from.number("x", 0)),
        y_(from.number("y", 0)),
        is_flat_(from.fields.find("y") == nullptr),
        mode_(static_cast<Mode>(from.fields.number("mode", 0, 0, 2))) {
    for (const Value& point : from.fields["points"].items()) {
      const Vec3 at = read_triple(point);
      labels.push_back(std::to_string(spots_.size()));
      spots_.push_back({static_cast<float>(at.x), static_cast<float>(at.y)});
    }
    load_inputs(from, spots_.size());
    readings = is_flat_ ? std::vector<std::string>{"position"} : std::vector<std::string>{"x", "y"};
    if (is_flat_) return;
    if (from.fields.find("triangles") == nullptr) triangles_ = delaunay_triangles(spots_);
    for (const Value& triangle : from.fields["triangles"].items()) {
      if (triangle.items().size() != 3) triangle.fail("a triangle has three points");
      Corners& corners = triangles_.emplace_back();
      for (size_t i = 0; i < 3; ++i) corners[i] = triangle.items()[i].integer(0, static_cast<int>(spots_.size()) - 1);
      std::ranges::sort(corners);
    }
    if (mode_ != Mode::blend || !triangles_.empty()) return;
    from.builder.warnings().push_back({"plays-nothing", from.fields.place(),
                                       fmt::format("\"{}\" has no triangle, so it plays nothing", from.name),
                                       "add a point off the others' line, or make it a BlendSpace1D"});
  }

  const GraphClip* endless_loop() const override {
    return is_flat_ || mode_ != Mode::blend || !triangles_.empty() ? endless_loop_in(0, spots_.size()) : nullptr;
  }

  void report(Control& control, NodeReport& report) const override {
    GraphNode::report(control, report);
    report.numbers.push_back({readings[0], x_.number(control.values)});
    if (!is_flat_) report.numbers.push_back({readings[1], y_.number(control.values)});
  }

  void describe(NodeDescription& out) const override {
    GraphNode::describe(out);
    for (size_t i = 0; i < spots_.size(); ++i) {
      out.children[i].noun = "point";
      offer(out, i, {&x_, spots_[i].x - slack, spots_[i].x + slack});
      if (!is_flat_) offer(out, i, {&y_, spots_[i].y - slack, spots_[i].y + slack});
      out.plot.sites.push_back({{spots_[i].x, spots_[i].y}, static_cast<int>(i)});
    }
    out.plot.triangles = triangles_;
    out.plot.add_axis(x_);
    if (!is_flat_) out.plot.add_axis(y_);
    if (mode_ != Mode::blend)
      out.pop_remedy = "set its blend_mode to Continuous, or use a Transition with an xfade_time";
  }

 private:
  enum class Mode { blend, nearest, carry };

  struct Memory {
    int nearest = -1;
  };

  Timing play(const Turn& turn) const override {
    if (spots_.empty()) return {};
    if (is_flat_ && spots_.size() == 1) return play_input(0, turn, 1);
    const double x = x_.number(turn.values());
    const Spot position{static_cast<float>(x), static_cast<float>(y_.number(turn.values()))};
    if (mode_ != Mode::blend) return play_nearest(turn, nearest_to(x, position));
    if (is_flat_) return play_blend(turn, weigh_neighbours(x));
    return triangles_.empty() ? Timing{} : play_blend(turn, weigh_corners(spots_, triangles_, position));
  }

  CornerWeights weigh_neighbours(double x) const {
    int low = -1, high = -1;
    for (int i = 0; i < static_cast<int>(spots_.size()); ++i) {
      if (spots_[i].x <= x && (low < 0 || spots_[i].x > spots_[low].x)) low = i;
      if (spots_[i].x > x && (high < 0 || spots_[i].x < spots_[high].x)) high = i;
    }
    if (low < 0 || high < 0) return {{std::max(low, high), -1, -1}, {1}};
    const float part = static_cast<float>(x - spots_[low].x) / (spots_[high].x - spots_[low].x);
    return {{low, high, -1}, {1 - part, part}};
  }

  Timing play_blend(const Turn& turn, const CornerWeights& chosen) const {
    Timing heaviest;
    float most = -1;
    for (int i = 0; i < static_cast<int>(spots_.size()); ++i) {
      const auto corner = std::ranges::find(chosen.corners, i) - chosen.corners.begin();
      if (corner == 3) {
        if (syncs_) play_input(i, turn, 0);
        continue;
      }
      const Timing timing = play_input(i, turn, chosen.weights[corner]);
      if (chosen.weights[corner] <= most) continue;
      most = chosen.weights[corner];
      heaviest = timing;
    }
    return heaviest;
  }

  int nearest_to(double x, Spot position) const {
    const auto gap = [&](Spot spot) -> double {
      return is_flat_ ? std::abs(spot.x - x) : squared_distance(spot, position);
    };
    return static_cast<int>(std::ranges::min_element(spots_, {}, gap) - spots_.begin());
  }

  // A point that takes over is sought, not restarted.
  Timing play_nearest(const Turn& turn, int nearest) const {
    int& before = turn.pass->control.state<Memory>(*this).nearest;
    Turn own = nearest == before ? turn : turn.seeking(turn.time);
    if (nearest != before && before >= 0 && mode_ == Mode::carry) {
      TreeRun::Clock& next = input_clock(nearest, turn);
      if (next.is_known && children[before]->is_plain_clip() && children[nearest]->is_plain_clip())
        turn.store(next.backward, input_clock(before, turn).backward);
      own.time = play_input(before, turn.seeking_only_if(false).dry(), 0).position;
    }
    const Timing timing = play_input(nearest, own, 1);
    for (int i = 0; syncs_ && i < static_cast<int>(spots_.size()); ++i) {
      if (i != nearest) play_input(i, turn, 0);
    }
    turn.store(before, nearest);
    return timing;
  }

  Expression x_;
  Expression y_;
  bool is_flat_;
  Mode mode_;
  std::vector<Spot> spots_;
  std::vector<Corners> triangles_;
};

}  // namespace

extern const NodeType blend_space_type{"godot.blend_space", &space_keys, load_node<PointSpace>};

}  // namespace posebake::godot
