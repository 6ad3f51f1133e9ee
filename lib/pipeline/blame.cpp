#include "pipeline/blame.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "graph/nodes/reference.h"
#include "recipe/joint_trace.h"
#include "run/sequencer.h"

namespace posebake {
namespace {

constexpr int64_t most_frames_weighed = 2000;
constexpr size_t most_clips_named = 6;

struct ClipUse {
  const GraphClip* clip;  // none for the rest pose
  double time;
  double weight;
  const char* how = "";
};

// Tells which clips a recipe reads.
class ClipFinder {
 public:
  explicit ClipFinder(const Graph& graph) : graph_(graph) {
    for (const auto& clip : graph.clips) clips_[&*clip->keys] = clip.get();
    for (const auto& node : graph.nodes) {
      for (size_t i = 0; i < node->clips.size(); ++i) {
        if (const float* fixed = node->about.clips[i].fixed_difference) clips_[fixed] = node->clips[i];
      }
    }
    clips_[graph.rig.rest.data()] = nullptr;
  }

  // For one joint, or with -1 for any. `notes` gets what other nodes then do to the joint.
  std::vector<ClipUse> uses_in(const Recipe& recipe, int joint, std::vector<std::string>* notes = nullptr) const {
    std::vector<ClipUse> uses;
    if (joint < 0) {
      for (const PoseRef& input : recipe.inputs) add(input, 0, "", uses);
      add(recipe.result, 0, "", uses);
      return uses;
    }
    const JointTrace trace(recipe, graph_.rig, joint);
    for (const JointTrace::Leaf& leaf : trace.leaves)
      add(leaf.pose, leaf.weight, leaf.minus.empty() ? "" : ", added", uses);
    std::ranges::stable_sort(uses, std::greater(), &ClipUse::weight);
    for (const JointTrace::Passage& passage : trace.passages) {
      if (passage.node < 0) continue;
      const Node& node = *graph_.nodes[passage.node];
      if (!passage.origin.minus.empty()) add_references(node, uses);
      if (notes != nullptr && !passage.origin.note.empty())
        notes->push_back(fmt::format("\"{}\" {}", node.name, passage.origin.note));
    }
    return uses;
  }

 private:
  static void add_use(const ClipUse& use, std::vector<ClipUse>& uses) {
    const auto same = std::ranges::find(uses, use.clip, &ClipUse::clip);
    if (same == uses.end()) return uses.push_back(use);
    same->weight += use.weight;
  }

  void add(const PoseRef& pose, double weight, const char* how, std::vector<ClipUse>& uses) const {
    const auto found = clips_.find(pose.clip != nullptr ? static_cast<const void*>(pose.clip) : pose.fixed);
    if (found != clips_.end()) add_use({found->second, pose.time, weight, how}, uses);
  }

  static void add_references(const Node& node, std::vector<ClipUse>& uses) {
    for (const std::vector<PoseSource>* sources : {&node.about.children, &node.about.clips}) {
      for (const PoseSource& source : *sources) {
        if (source.reference != nullptr && source.reference->clip != nullptr)
          add_use({source.reference->clip, source.reference->time, 0, ", the reference"}, uses);
      }
    }
  }

  const Graph& graph_;
  std::map<const void*, const GraphClip*> clips_;  // by their keys and fixed poses
};

std::string take_of_clip(const GraphClip& clip) { return fmt::format("{}#{}", clip.file, clip.take); }

// The time is the take's, as an authoring tool shows it.
std::string use_text(const ClipUse& use) {
  const std::string share = use.weight > 0 ? fmt::format("{:.3g}% ", use.weight * 100) : "";
  if (use.clip == nullptr) return share + "the rest pose";
  return fmt::format("{}\"{}\" ({} at {:.4g} s{})", share, use.clip->name, take_of_clip(*use.clip),
                     use.clip->in_take.start + use.time, use.how);
}

bool is_in_ranges(const std::vector<FrameSpan>& ranges, int64_t frame) {
  const auto range = std::ranges::lower_bound(ranges, frame, {}, &FrameSpan::last);
  return range != ranges.end() && range->first <= frame;
}

}  // namespace

Blame blame_clips(const Run& run, const PoseDifference& difference) {
  const ClipFinder finder(run.graph);
  const auto& [ranges, start, joint] = difference;
  const int64_t stride = run.schedule.frames() / most_frames_weighed + 1;
  std::vector<ClipUse> suspects;
  std::vector<std::string> notes;
  std::map<const GraphClip*, std::array<double, 2>> frames_played;  // that match, and that differ
  Sequencer sequencer(run, true, false);
  Frame frame;
  for (int64_t index = 0; index <= run.schedule.last_frame; ++index) {
    const bool at_start = index >= start.first && index <= start.last;
    const bool weighed = index >= run.schedule.first_frame && (at_start || index % stride == 0);
    sequencer.next(frame, weighed);
    if (!weighed) continue;
    for (const ClipUse& use : finder.uses_in(frame.recipe, joint, at_start ? &notes : nullptr)) {
      ++frames_played[use.clip][is_in_ranges(ranges, index) ? 1 : 0];
      if (at_start && std::ranges::count(suspects, use.clip, &ClipUse::clip) == 0) suspects.push_back(use);
    }
  }
  if (suspects.empty()) return {};

  const auto guilt = [&](const ClipUse& use) {
    const auto [matching, differing] = frames_played[use.clip];
    return differing / (matching + differing);
  };
  double most = 0;
  for (const ClipUse& use : suspects) most = std::max(most, guilt(use));
  Blame blame;
  std::vector<std::string> texts;
  texts.reserve(suspects.size());
  for (const ClipUse& use : suspects) {
    texts.push_back(use_text(use));
    if (guilt(use) < most) continue;
    blame.causes.push_back(use.clip == nullptr
                               ? "the rest pose"
                               : fmt::format("clip \"{}\" ({})", use.clip->name, take_of_clip(*use.clip)));
  }
  blame.line = joint < 0 ? fmt::format("frames {}-{} play {}", start.first, start.last, listed(texts, most_clips_named))
                         : fmt::format("on frame {}, \"{}\" is {}", start.first,
                                       run.graph.rig.skeleton.joints[joint].name, listed(texts, most_clips_named));
  for (const std::string& note : notes) blame.line += fmt::format("; {}", note);
  return blame;
}

}  // namespace posebake
