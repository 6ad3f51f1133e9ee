#include "graph/nodes/blend_space/sample_player.h"
#include "recipe/blending.h"

namespace posebake {
namespace {

const Keys blend_space_keys{
    "a blend space",
    {{"pause", "bool", "whether a sample that is a pose stands still while it has no weight (false)"}},
    {&SamplePlayer::keys, &common_node_keys}};

class BlendSpace : public SamplePlayer {
 public:
  explicit BlendSpace(NodeLoader& from) : SamplePlayer(from), pauses_(from.fields.flag("pause", false)) {
    if (pauses_ && !has_poses()) {
      from.fields["pause"].fail("only a sample that is a pose has a clock of its own to pause",
                                "write `pose` in place of `clip` in those that should");
    }
  }

  Advance advance(Control& control, const Visit& visit) const override {
    if (!has_poses()) return play_samples(control, visit);
    return play_poses(control, visit, play_samples(control, visit), pauses_);
  }

  PoseRef emit(Control& control, Recipe& recipe) const override {
    const std::vector<SampleWeight>& samples = playing(control);
    if (has_poses()) return emit_with_poses(control, recipe);
    if (samples.size() == 1) return PoseRef::of(*keys_of(samples[0].sample), samples[0].time);
    for (const SampleWeight& each : samples) {
      PoseRef& input = recipe.inputs.emplace_back();
      input.clip = keys_of(each.sample);
      input.time = each.time;
      input.weight = static_cast<float>(each.weight);
    }
    return recipe.add_last(pose_mix, samples.size());
  }

 private:
  PoseRef emit_with_poses(Control& control, Recipe& recipe) const {
    Mix mix(control);
    for (const SampleWeight& each : playing(control)) {
      const Node* pose = layout.samples[each.sample].pose;
      mix.add(pose != nullptr ? control.emit(*pose, recipe) : PoseRef::of(*keys_of(each.sample), each.time),
              each.weight);
    }
    return mix_poses(recipe, mix.inputs());
  }

  bool pauses_;
};

}  // namespace

extern const NodeType blend_space_node{"blend_space", &blend_space_keys, load_node<BlendSpace>};

}  // namespace posebake
