#include "engines/godot/nodes/mixer.h"

#include <fmt/core.h>

#include <utility>

#include "engines/godot/nodes/tree_node.h"
#include "graph/load/joints.h"

namespace posebake::godot {
namespace {

const Keys track_keys{"a track",
                      {{"joint", "text", "the bone that it moves"}, {"curve", "text", "or the blend shape"}}};

const Keys tree_clip_keys{"a tree's clip",
                          {{"loop", "integer", "Godot's loop mode (0)"},
                           {"tracks", "[integer]", "those that it has keys for"},
                           {"event_tracks", "[integer]", "the track of each of its notifies"}}};

Transform read_transform(const Value& list) {
  const std::span<const Value> items = list.items();
  if (items.size() != 10) list.fail("a bone's pose is ten numbers");
  const auto n = [&](size_t i) { return items[i].number(); };
  return {{n(0), n(1), n(2)}, {n(3), n(4), n(5), n(6)}, {n(7), n(8), n(9)}};
}

}  // namespace

const Keys Mixer::keys{
    "an AnimationTree",
    {{"root", "!pose", "its tree_root"},
     {"deterministic", "bool", "whether weights are used as they are, or divided by their sum (true)"},
     {"tracks", "[@]", "all that its clips animate", &track_keys},
     {"clips", "{@}", "the clips that it plays", &tree_clip_keys},
     {"scene_pose", "{[number]}", "the bones that the scene saves away from their rest"},
     {"root_motion_track", "integer", "the track whose change moves the character"},
     {"root_motion_local", "bool", "whether that change is in the bone's own axes (false)"}},
    {&common_node_keys}};

Mixer::Mixer(NodeLoader& from)
    : is_deterministic_(from.fields.flag("deterministic", true)),
      joints_(from.rig.layout.joints),
      scene_pose_(from.rig.rest),
      root_motion_is_local_(from.fields.flag("root_motion_local", false)) {
  const Skeleton& skeleton = from.rig.skeleton;
  for (const Value& item : from.fields["tracks"].items()) {
    const Fields track(item, track_keys);
    const Value *joint = track.find("joint"), *curve = track.find("curve");
    tracks_.push_back({joint ? find_joint(*joint, skeleton) : -1, curve ? skeleton.find_curve(curve->text()) : -1});
  }
  if (tracks_.empty()) tracks_.emplace_back();
  for (const auto& [name, facts] : from.fields["clips"].entries()) clip_facts_[name.text()] = facts;
  for (const auto& [joint, pose] : from.fields["scene_pose"].entries())
    from.rig.layout.set(scene_pose_.data(), find_joint(joint, skeleton), read_transform(pose));
  if (const Value* track = from.fields.find("root_motion_track")) {
    root_track_ = track->integer(0, static_cast<int>(tracks_.size()) - 1);
    if (tracks_[root_track_].joint < 0) track->fail("the root motion's track is not a bone's");
    above_root_ = from.rig.in_model_space(scene_pose_.data(), from.rig.parents[tracks_[root_track_].joint]);
    posed_joints_.assign(joints_, 1);
    posed_joints_[tracks_[root_track_].joint] = 0;
    from.builder.graph().has_root_motion = true;
  }
}

int Mixer::add_set(const Value& tracks) {
  std::vector<char> set(tracks_.size());
  for (const Value& track : tracks.items()) set[track.integer(0, static_cast<int>(set.size()) - 1)] = 1;
  const auto index = static_cast<int>(std::ranges::find(sets_, set) - sets_.begin());
  if (index == static_cast<int>(sets_.size())) sets_.push_back(std::move(set));
  return index;
}

std::vector<float> Mixer::joint_mask(int set) const {
  std::vector<float> mask(joints_);
  for (size_t track = 0; track < tracks_.size(); ++track) {
    if (tracks_[track].joint >= 0 && sets_[set][track] != 0) mask[tracks_[track].joint] = 1;
  }
  return mask;
}

const TreeClip& Mixer::clip(NodeLoader& from, const Value& name) {
  const GraphClip& used = from.clip(name);
  TreeClip& own = clips_[used.name];
  if (std::exchange(own.clip, &used) != nullptr) return own;
  const Fields facts(clip_facts_[used.name], tree_clip_keys);
  own.loop = static_cast<Loop>(facts.number("loop", 0, 0, 2));
  if (!is_deterministic_) own.tracks = add_set(facts["tracks"]);
  for (const Value& track : facts["event_tracks"].items())
    own.event_tracks.push_back(track.integer(0, static_cast<int>(tracks_.size()) - 1));
  // A graph that includes the scene may give the clip further notifies, which no filter knows.
  own.event_tracks.resize(used.notifies.size(), -1);
  return own;
}

void Mixer::form_groups() {
  std::map<std::vector<char>, int> known;
  for (size_t track = 0; track < tracks_.size(); ++track) {
    std::vector<char> memberships;
    memberships.reserve(sets_.size());
    for (const std::vector<char>& set : sets_) memberships.push_back(set[track]);
    const auto [group, is_new] = known.try_emplace(std::move(memberships), groups());
    if (is_new) first_of_group_.push_back(static_cast<int>(track));
    group_of_track_.push_back(group->second);
  }
}

void Mixer::finish(NodeLoader& from, const Node& owner, int height) {
  owner_ = &owner;
  height_ = height;
  form_groups();
  const PoseLayout& layout = from.rig.layout;
  Superposition::Groups groups{this->groups(), std::vector<int>(joints_), std::vector<int>(layout.curves)};
  for (size_t track = 0; track < tracks_.size(); ++track) {
    const auto [joint, curve] = tracks_[track];
    if (joint >= 0) groups.of_joint[joint] = group_of_track_[track];
    if (curve >= 0) groups.of_curve[curve] = group_of_track_[track];
  }
  std::optional<Superposition::Pin> pin;
  if (root_track_ >= 0) {
    const int joint = tracks_[root_track_].joint;
    pin = {joint, layout.get(scene_pose_.data(), joint), "does not pose it, since it is the root_motion_track"};
  }
  keeps_still_channels_ =
      superposition_.emplace(from.rig, std::move(groups), pin).keeps_still_channels() &&
      (is_deterministic_ || std::equal(scene_pose_.begin() + layout.first_group(), scene_pose_.end(),
                                       from.rig.rest.begin() + layout.first_group()));
}

// Each track's weights are divided by their sum over the clips that have it.
void Mixer::normalize(TreeRun& run) const {
  const size_t count = groups();
  for (size_t group = 0; group < count; ++group) {
    float total = 0;
    for (size_t i = 0; i < run.plays.size(); ++i) {
      float& weight = run.play_weights[i * count + group];
      if (!has(run.plays[i].clip->tracks, static_cast<int>(group))) weight = 0;
      total += weight;
    }
    if (!is_zero(total)) run.held[group].clear();
    for (size_t i = 0; i < run.plays.size(); ++i) {
      float& weight = run.play_weights[i * count + group];
      weight = is_zero(total) || is_zero(weight / total) ? 0 : weight / total;
      if (weight != 0) run.held[group].emplace_back(run.plays[i], weight);
    }
  }
}

// A bone that nothing weighs keeps its pose. Mixing it again from the same plays keeps the pose pass free of memory.
void Mixer::add_held_poses(TreeRun& run) const {
  const size_t count = groups(), live = run.plays.size();
  for (size_t group = 0; group < count; ++group) {
    bool is_posed = false;
    for (size_t i = 0; i < live; ++i) is_posed = is_posed || run.play_weights[i * count + group] != 0;
    if (is_posed) continue;
    for (const auto& [play, weight] : run.held[group]) {
      run.plays.push_back(play);
      run.play_weights.resize(run.plays.size() * count);
      run.play_weights[(run.plays.size() - 1) * count + group] = weight;
    }
  }
}

Advance Mixer::advance(const TreeNode& top, Control& control, const Visit& visit) const {
  TreeRun& run = this->run(control);
  const size_t count = groups();
  if (++run.pass == 0) {
    run.clocks.resize(nodes_);
    run.weights.assign(height_ * count, 1);
    if (!is_deterministic_) run.held.assign(count, {{Play{owner_, nullptr}, 1.0F}});
  }
  if (std::exchange(run.tick, control.tick()) != control.tick()) {
    for (const TreeNode* listener : listeners_) listener->take_requests(control);
  }
  run.plays.clear();
  run.play_weights.clear();
  Pass pass{control, run};
  // Godot's first step has the length of any other, though it seeks.
  const double step = visit.restart && visit.dt == 0 ? control.tick_seconds() : visit.dt;
  const Timing timing = top.take_turn({&pass, run.weights.data(), 0, step, visit.restart});

  if (!is_deterministic_) normalize(run);
  for (float& weight : run.play_weights) weight = is_zero(weight) ? 0 : weight;
  for (size_t i = 0; visit.heard && i < run.plays.size(); ++i) {
    if (!run.plays[i].clip->event_tracks.empty()) fire_events(run.plays[i], &run.play_weights[i * count], control);
  }
  const Travel travel = root_track_ < 0 ? Travel{} : root_step(run, control.graph().rig);
  if (!is_deterministic_) add_held_poses(run);
  return {travel, false, 1, timing.remaining()};
}

PoseRef Mixer::emit(Control& control, Recipe& recipe) const {
  const TreeRun& run = this->run(control);
  const size_t count = groups();
  size_t inputs = 0;
  for (size_t i = 0; i < run.plays.size(); ++i) {
    const std::span weights(&run.play_weights[i * count], count);
    if (std::ranges::all_of(weights, [](float weight) { return weight == 0; })) continue;
    const Play& play = run.plays[i];
    recipe.inputs.push_back(play.clip ? PoseRef::of(*play.clip->clip->keys, play.time) : PoseRef::of(scene_pose_));
    recipe.inputs.back().node = play.node->id;
    for (const float weight : weights) recipe.numbers.push_back(weight);
    ++inputs;
  }
  const auto is_whole = [](double weight) { return weight == 1; };
  if (inputs != 1 || root_track_ >= 0 || !std::ranges::all_of(std::span(recipe.numbers).last(count), is_whole))
    return recipe.add_last(*superposition_, inputs, inputs * count);
  // One clip with all the weight is its own pose.
  const PoseRef alone = recipe.inputs.back();
  recipe.inputs.pop_back();
  recipe.numbers.resize(recipe.numbers.size() - count);
  return alone;
}

}  // namespace posebake::godot
