#include "graph/sample_player.h"
#include "recipe/blending.h"

namespace posebake {
namespace {

const Keys blend_space_keys{"a blend space", {}, {&SamplePlayer::keys, &common_node_keys}};

class BlendSpace : public SamplePlayer {
 public:
  using SamplePlayer::SamplePlayer;

  Advance advance(Control& control, const Visit& visit) const override { return play_samples(control, visit); }

  PoseRef emit(Control& control, Recipe& recipe) const override {
    Mix mix(control);
    for (const SampleWeight& each : playing(control)) {
      mix.add(PoseRef::of(*layout.samples[each.sample].clip->keys, each.time), each.weight);
    }
    return mix_poses(recipe, mix.inputs());
  }
};

}  // namespace

extern const NodeType blend_space_node{"blend_space", &blend_space_keys, load_node<BlendSpace>};

}  // namespace posebake
