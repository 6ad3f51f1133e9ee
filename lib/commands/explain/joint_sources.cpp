#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "commands/explain/moment.h"
#include "graph/nodes/reference.h"
#include "recipe/joint_trace.h"
#include "text/wording.h"

// What made one joint's pose, read from the recipe that made it.
namespace posebake::explaining {
namespace {

struct Ingredient {
  int node;
  int joint;
  std::string what;
  std::string minus;  // empty unless it is added
  double weight;
};

Ingredient ingredient_of(const JointTrace::Leaf& leaf, const Moment& moment) {
  const Node& node = *moment.graph.nodes[leaf.pose.node];
  Ingredient found{node.id, leaf.joint, "a fixed pose", leaf.minus, leaf.weight};
  if (leaf.pose.fixed == moment.graph.rig.rest.data()) found.what = "the rest pose";
  for (const std::shared_ptr<const Rows>& snapshot : moment.recipe.snapshots) {
    if (leaf.pose.fixed != snapshot->data()) continue;
    found.what = node.about.fades ? "the pose before the cut, extrapolated" : "the pose of the tick before";
  }
  for (size_t i = 0; i < node.clips.size(); ++i) {
    const PoseSource& source = node.about.clips[i];
    if (leaf.pose.clip == &*node.clips[i]->keys) {
      found.what = fmt::format("{} at {} s", node.clips[i]->name, brief(leaf.pose.time));
    } else if (leaf.pose.fixed != nullptr && leaf.pose.fixed == source.fixed_difference) {
      found.what = node.clips[i]->name + " at 0 s";
      found.minus = source.reference->subtract.minus();
    }
  }
  return found;
}

// The heaviest first, and those that are added last.
std::vector<Ingredient> ingredients_of(const JointTrace& trace, const Moment& moment) {
  std::vector<Ingredient> all;
  for (const JointTrace::Leaf& leaf : trace.leaves) {
    const Ingredient own = ingredient_of(leaf, moment);
    const auto same = std::find_if(all.begin(), all.end(), [&](const Ingredient& other) {
      return other.node == own.node && other.joint == own.joint && other.what == own.what && other.minus == own.minus;
    });
    if (same == all.end()) {
      all.push_back(own);
    } else {
      same->weight += own.weight;
    }
  }
  const auto rank = [](const Ingredient& each) { return std::tuple(!each.minus.empty(), -each.weight, each.node); };
  std::stable_sort(all.begin(), all.end(), [&](const Ingredient& a, const Ingredient& b) { return rank(a) < rank(b); });
  return all;
}

// What each node did to the joint on its way, and what its masks let through. A layer with no weight is in no recipe,
// so the nodes are visited through their reports.
class JointNotes {
 public:
  JointNotes(const Moment& moment, const JointTrace& trace, int joint) : moment_(moment), trace_(trace) {
    visit(*moment.graph.output, joint);
    std::ranges::reverse(lines);
  }

  std::vector<std::string> lines;  // in the order in which the nodes act

 private:
  void visit(const Node& node, int joint) {
    const NodeReport* report = moment_.tick.find(node);
    if (report == nullptr || !seen_.emplace(node.id, joint).second) return;
    const int below = note_steps(node, joint);
    for (auto child = report->children.rbegin(); child != report->children.rend(); ++child) {
      const PoseSource& source = node.about.children[child->index];
      if (!source.mask.empty()) note_mask(node, source, *child, below);
      if (child->weight * source.share_of(below) > 0) visit(*child->node, below);
    }
  }

  // Returns the joint that the node takes this one from.
  int note_steps(const Node& node, int joint) {
    for (const JointTrace::Passage& passage : trace_.passages) {
      if (passage.node != node.id || passage.joint != joint || passage.origin.note.empty()) continue;
      std::string line = fmt::format("{} ({}) {}", node.name, node.type, passage.origin.note);
      const auto measured = std::find_if(moment_.measurements.begin(), moment_.measurements.end(),
                                         [&](const Measurement& each) { return each.node == node.id; });
      if (measured != moment_.measurements.end())
        line += fmt::format(", and a {} of {} {}", measured->name, brief(measured->value), measured->unit);
      if (lines.empty() || lines.back() != line) lines.push_back(line);
      if (!passage.origin.inputs.empty()) return passage.origin.inputs[0].joint;
    }
    return joint;
  }

  void note_mask(const Node& node, const PoseSource& source, const ChildReport& child, int joint) {
    const double share = source.share_of(joint), covered = child.weight * share;
    lines.push_back(fmt::format("{} {} of {} ({}) has weight {} and a mask weight of {} in {}: it covers {}{}",
                                source.noun, source.label, node.name, child.node->name, brief(child.weight),
                                brief(share), moment_.graph.rig.skeleton.joints[joint].name, percent(covered),
                                covered > 0 && source.space == Space::mesh ? " in mesh space" : ""));
  }

  const Moment& moment_;
  const JointTrace& trace_;
  std::set<std::pair<int, int>> seen_;
};

std::string rounded_triple(const Vec3& v) {
  const auto tidy = [](double x) { return std::round(x * 1e4) / 1e4; };
  return format_value({tidy(v.x), tidy(v.y), tidy(v.z)}, Type::vector);
}

}  // namespace

std::string joint_sources(const Moment& moment, int joint) {
  const Skeleton& skeleton = moment.graph.rig.skeleton;
  const JointTrace trace(moment.recipe, moment.graph.rig, joint);
  std::vector<std::vector<std::string>> rows;
  for (const Ingredient& each : ingredients_of(trace, moment)) {
    const bool is_added = !each.minus.empty();
    const std::string twin = each.joint == joint ? "" : fmt::format(", its {}", skeleton.joints[each.joint].name);
    rows.push_back({std::string(is_added ? "+" : "").append(percent(each.weight)),
                    each.what + twin + (is_added ? ", " + each.minus : ""),
                    "from " + moment.graph.nodes[each.node]->name});
  }
  Outline out{aligned(rows, "  ")};
  const JointNotes notes(moment, trace, joint);
  for (const std::string& line : notes.lines) out.add(1, line);
  const Transform& local = moment.pose[joint];
  out.add(1, fmt::format("it is turned {:.1f} degrees from its rest pose, and is at {} in model space",
                         angle_between(local.rotation, skeleton.joints[joint].rest.rotation),
                         rounded_triple(to_model_space(skeleton, moment.pose)[joint].position())));
  return out.text;
}

}  // namespace posebake::explaining
