#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "commands/check/body.h"
#include "commands/check/checks.h"
#include "commands/check/episodes.h"
#include "graph/nodes/blend_space/aim_offset.h"

namespace posebake {
namespace {

using Role = PoseSource::Role;
using RootShare = PoseSource::RootShare;

// A montage or a layer, and its node.
struct Cover {
  const Node* node = nullptr;
  const PoseSource* source = nullptr;
};

bool is_montage_that_moves_root(const PoseSource& source, const GraphClip& clip) {
  if (!source.on_demand || !clip.root_motion || source.root_motion == RootShare::none) return false;
  const auto travels = [&](double part) {
    const Travel travel = clip.root_motion->at(part * clip.duration);
    return length(travel.offset) > 0.01 || std::abs(travel.yaw) > 1;
  };
  return travels(0.5) || travels(1);
}

// For each node, whether one that `is_it` picks is at or below it.
template <class Pick>
std::vector<bool> leads_to(const Graph& graph, Pick is_it) {
  std::vector<bool> found;
  found.reserve(graph.nodes.size());
  for (const std::unique_ptr<Node>& node : graph.nodes) {
    found.push_back(is_it(*node) || std::any_of(node->children.begin(), node->children.end(),
                                                [&](const Node* child) { return found[child->id]; }));
  }
  return found;
}

// Follows one aim offset's weight down from the output, past all that may cover it.
class AimPath {
 public:
  struct Weight {
    double meant = 0;  // if nothing covered it
    double left = 0;
  };

  AimPath(const Graph& graph, const Body& body, const AimOffset& of)
      : aim(of),
        graph_(graph),
        holds_it_(leads_to(graph, [&](const Node& node) { return &node == &of; })),
        weights_(graph.nodes.size()) {
    const std::vector<bool> holds_other =
        leads_to(graph, [&](const Node& node) { return node.about.aims && !node.clips.empty() && &node != &of; });
    const std::vector<double> turns = turns_of_joints(body);
    for (const std::unique_ptr<Node>& node : graph.nodes) {
      for (size_t child = 0; child < node->children.size(); ++child) {
        const PoseSource& layer = node->about.children[child];
        if (layer.role != Role::layer) continue;
        Mask& mask = masks_[&layer] = mask_of(layer, turns, graph.rig);
        if (holds_other[node->children[child]->id]) mask.covers = 0;
      }
    }
  }

  // Also sets `cover`.
  Weight follow(const TickReport& tick) {
    std::fill(weights_.begin(), weights_.end(), Weight{});
    weights_[graph_.output->id] = {1, 1};
    most_covered_ = 0;
    for (const NodeReport& report : tick.nodes()) {
      if (!holds_it_[report.node->id]) continue;
      const Weight own = weights_[report.node->id];
      if (report.node == &aim) {
        const double alpha = report.reading("alpha", 1);
        return {std::min(own.meant, 1.0) * alpha, std::min(own.left, 1.0) * alpha};
      }
      pass_down(report, own);
    }
    return {};
  }

  const AimOffset& aim;
  Cover cover;  // what took the most from it

 private:
  struct Mask {
    double covers = 0;  // the part of the aim that the layer hides when it lies over it
    double shows = 0;   // and that it lets through when it holds it
  };

  std::vector<double> turns_of_joints(const Body& body) const {
    const LocalPose reference = body.rig.layout.transforms(aim.reference.subtract.reference().data());
    std::vector<double> turns(body.joints());
    for (const Sample& sample : aim.layout.samples) {
      const LocalPose pose = body.pose_of(*sample.clip, 0);
      for (size_t joint = 0; joint < turns.size(); ++joint) {
        turns[joint] = std::max(turns[joint], angle_between(pose[joint].rotation, reference[joint].rotation));
      }
    }
    for (double& turn : turns) turn = turn < 1 ? 0 : turn;
    if (std::accumulate(turns.begin(), turns.end(), 0.0) == 0) turns.assign(turns.size(), 1);
    return turns;
  }

  // In mesh space a joint also loses or keeps the turns of those above it.
  static Mask mask_of(const PoseSource& layer, std::vector<double> turns, const Rig& rig) {
    Mask mask;
    double total = 0;
    for (size_t joint = 0; joint < turns.size(); ++joint) {
      if (layer.space == Space::mesh && rig.parents[joint] >= 0) turns[joint] += turns[rig.parents[joint]];
      total += turns[joint];
      mask.covers += turns[joint] * layer.share_of(static_cast<int>(joint));
      if (turns[joint] > 0) mask.shows = std::max<double>(mask.shows, layer.share_of(static_cast<int>(joint)));
    }
    mask.covers /= total;
    return mask;
  }

  void blame(const Node& node, const PoseSource& source, double covered) {
    if (covered <= most_covered_) return;
    most_covered_ = covered;
    cover = {&node, &source};
  }

  // The weight that montages have taken from the node's children. One that moves the root is meant to take the whole
  // body, and does not count.
  double taken_by_montages(const NodeReport& report) {
    double taken = 0;
    for (const PlayReport& play : report.clips) {
      const PoseSource& source = report.node->about.clips[play.index];
      if (!source.on_demand || source.role == Role::add || is_montage_that_moves_root(source, *play.clip)) continue;
      taken += play.weight;
      blame(*report.node, source, play.weight);
    }
    for (const ChildReport& child : report.children) {
      const PoseSource& source = report.node->about.children[child.index];
      const bool may_be_meant = holds_it_[child.node->id] || source.root_motion == RootShare::takes_over;
      if (!source.on_demand || source.role == Role::add || may_be_meant) continue;
      taken += child.weight;
      blame(*report.node, source, child.weight);
    }
    return taken;
  }

  // From the top layer down, each hides its part of what lies under it.
  void pass_down(const NodeReport& report, Weight own) {
    const double taken = taken_by_montages(report);
    const auto holds_it = [&](const ChildReport& child) { return holds_it_[child.node->id]; };
    for (auto child = report.children.rbegin(); child != report.children.rend(); ++child) {
      const PoseSource& source = report.node->about.children[child->index];
      const Mask mask = source.role == Role::layer ? masks_[&source] : Mask{0, 1};
      weights_[child->node->id].meant += own.meant * (child->weight + taken);
      weights_[child->node->id].left += own.left * child->weight * mask.shows;
      if (source.role != Role::layer) continue;
      const bool is_below = std::any_of(child + 1, report.children.rend(), holds_it);
      blame(*report.node, source, child->weight * (holds_it(*child) ? 1 - mask.shows : is_below ? mask.covers : 0));
      own.left *= 1 - child->weight * mask.covers;
    }
  }

  const Graph& graph_;
  std::vector<bool> holds_it_;
  std::map<const PoseSource*, Mask> masks_;
  std::vector<Weight> weights_;
  double most_covered_ = 0;
};

class AimWeightWatcher : public Watcher {
 public:
  explicit AimWeightWatcher(const Run& run) : rate_(run.schedule.frame_rate), gives_root_(run.graph.nodes.size()) {
    const Graph& graph = run.graph;
    const Body body(graph.rig);
    for (const AimOffset* aim : used_nodes<AimOffset>(graph)) aims_.push_back({AimPath(graph, body, *aim)});
    gives_root_[graph.output->id] = true;
    for (size_t id = graph.nodes.size(); id-- > 0;) {
      const Node& node = *graph.nodes[id];
      for (size_t i = 0; i < node.children.size() && gives_root_[id]; ++i) {
        if (node.about.children[i].root_motion != RootShare::none) gives_root_[node.children[i]->id] = true;
      }
    }
  }

  void watch(std::span<const Frame> frames, std::string_view /*measured*/) override {
    if (aims_.empty()) return;
    for (const Frame& frame : frames) {
      const Cover driver = root_driver(*frame.report);
      for (Watched& watched : aims_) {
        const auto [meant, left] = watched.path.follow(*frame.report);
        if (meant > 0.3 && left < 0.4 * meant) watched.covered.note(frame.index, 1 - left / meant, watched.path.cover);
        if (driver.node != nullptr && left > 0.3) watched.over_root.note(frame.index, left, driver);
      }
    }
  }

  void conclude(Collector& out) const override {
    // Long enough for a weight that follows the montage to get out of its way.
    constexpr double grace = 0.15;
    for (const Watched& watched : aims_) {
      if (watched.covered.lasts(grace, rate_)) report_covered(watched.path.aim, watched.covered.longest(), out);
      if (watched.over_root.lasts(grace, rate_)) report_over_root(watched.path.aim, watched.over_root.longest(), out);
    }
  }

 private:
  using Episode = Episodes<Cover>::Episode;

  struct Watched {
    AimPath path;
    Episodes<Cover> covered = {};
    Episodes<Cover> over_root = {};
  };

  Cover root_driver(const TickReport& tick) const {
    for (const NodeReport& report : tick.nodes()) {
      for (const PlayReport& play : report.clips) {
        const PoseSource& source = report.node->about.clips[play.index];
        const bool is_heard = gives_root_[report.node->id] || source.root_motion == RootShare::takes_over;
        if (is_heard && report.weight * play.weight > 0.75 && is_montage_that_moves_root(source, *play.clip))
          return {report.node, &source};
      }
    }
    return {};
  }

  static void report_covered(const AimOffset& aim, const Episode& episode, Collector& out) {
    const auto& [node, source] = episode.evidence;
    if (node == nullptr) return;
    const bool is_layer = source->role == Role::layer;
    const std::string& label = source->label;
    out.add("aim-overridden", {{&aim, node}},
            {source->place,
             fmt::format("{} of \"{}\" cancels {:.0f}% of the aim offset \"{}\" on {}",
                         source->noun + ' ' + (is_layer ? label : '"' + label + '"'), node->name, 100 * episode.amount,
                         aim.name, describe(episode.frames)),
             !is_layer ? fmt::format("make the slot the aim offset's `base`, or give the montage a `reference`\n"
                                     "if the aim should stop, say so with `weight: 1 - weight_of(\"{}\")` on it",
                                     label)
                       : "put the aim offset after the layer, or change the layer's mask for the joints that aim"},
            episode.frames);
  }

  static void report_over_root(const AimOffset& aim, const Episode& episode, Collector& out) {
    const auto& [slot, montage] = episode.evidence;
    out.add(
        "aim-during-root-motion", {{&aim, slot}},
        {aim.place,
         fmt::format("\"{}\" has weight {} on {}, while montage \"{}\" of \"{}\" drives the root, so the torso turns "
                     "away from the move",
                     aim.name, rounded(episode.amount), describe(episode.frames), montage->label, slot->name),
         fmt::format("fade it out with `weight: 1 - weight_of(\"{}\")`, or put the slot after it", montage->label)},
        episode.frames);
  }

  FrameRate rate_;
  std::vector<bool> gives_root_;  // for each node, whether its root motion reaches the output
  std::vector<Watched> aims_;
};

}  // namespace

std::unique_ptr<Watcher> watch_aim_weights(const Run& run) { return std::make_unique<AimWeightWatcher>(run); }

}  // namespace posebake
