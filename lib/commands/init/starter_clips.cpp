#include "commands/init/starter_clips.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/text.h"
#include "commands/init/starter_gaits.h"
#include "formats/scene/anatomy_hints.h"
#include "retarget/binding.h"
#include "retarget/rig_fit.h"
#include "rig/gait.h"
#include "rig/pose_change.h"
#include "rig/root_motion.h"
#include "rig/take_names.h"

namespace posebake {
namespace {

const TakeWords showy_words{"jump", "wave", "dance", "attack", "punch", "roll"};

bool has_mesh(const Scene& scene, bool skinned) {
  Warnings unused;
  std::vector<std::filesystem::path> textures;
  const Model model = scene.model(unused, textures);
  return std::any_of(model.meshes.begin(), model.meshes.end(),
                     [&](const Mesh& mesh) { return !skinned || !mesh.bones.empty(); });
}

// The file whose joints most of the others have; among those, one with a skin, and then with the most joints.
size_t choose_skeleton(const Scenes& scenes) {
  // Most files have one of a few rigs, so rigs are compared, and not files.
  struct Tally {
    int files = 0;
    int fitting_files = 0;
  };
  std::map<std::set<std::string>, Tally> rigs;
  std::vector<decltype(rigs)::iterator> rig_of_file;
  for (const auto& scene : scenes) {
    std::set<std::string> names;
    for (const Joint& joint : scene->skeleton.joints)
      names.insert(lower_case(joint.name.substr(joint.name.rfind(':') + 1)));
    ++rig_of_file.emplace_back(rigs.try_emplace(std::move(names)).first)->second.files;
  }
  // Where each file has a prop or a camera of its own, the commonest rigs stand for the rest.
  constexpr size_t most_compared = 64;
  std::vector<const decltype(rigs)::value_type*> common;
  common.reserve(rigs.size());
  for (const auto& rig : rigs) common.push_back(&rig);
  std::stable_sort(common.begin(), common.end(),
                   [](const auto* a, const auto* b) { return a->second.files > b->second.files; });
  common.resize(std::min(common.size(), most_compared));
  for (auto& rig : rigs) {
    const std::set<std::string>& own = rig.first;
    for (const auto* each : common) {
      const auto& [other, tally] = *each;
      const size_t shared = std::count_if(other.begin(), other.end(), [&](const auto& n) { return own.contains(n); });
      if (shared * 2 > std::min(own.size(), other.size())) rig.second.fitting_files += tally.files;
    }
  }
  std::vector<std::pair<int, size_t>> ranks;
  ranks.reserve(scenes.size());
  for (const auto& rig : rig_of_file) ranks.emplace_back(rig->second.fitting_files, rig->first.size());
  std::vector<size_t> order(scenes.size());
  for (size_t i = 0; i < order.size(); ++i) order[i] = i;
  std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) { return ranks[a] > ranks[b]; });
  if (ranks[order[0]].second == 0) {
    throw Error(Place::of_file(scenes[0]->path.string()),
                scenes.size() == 1 ? "this file has no joints" : "none of the files has joints",
                "name a file with a skinned mesh, bones or animated nodes");
  }
  std::erase_if(order, [&, best = ranks[order[0]].first](size_t file) { return ranks[file].first < best; });
  for (const bool skinned : {true, false}) {
    for (const size_t file : order) {
      if (order.size() == 1 || has_mesh(*scenes[file], skinned)) return file;
    }
  }
  return order[0];
}

RetargetRig rig_of(const Scene& scene) { return read_rig(scene.skeleton, anatomy_hints_of(scene)); }

// Clips for another humanoid may outnumber the character's own files. The character is then the one with a skin, and
// with the fewest takes.
size_t choose_character(const Scenes& scenes) {
  const size_t commonest = choose_skeleton(scenes);
  const Scene& usual = *scenes[commonest];
  std::vector<size_t> others;
  for (size_t file = 0; file < scenes.size(); ++file) {
    if (scenes[file]->skeleton.joint_names() != usual.skeleton.joint_names()) others.push_back(file);
  }
  if (others.empty() || !rig_of(usual).reading.humanoid) return commonest;
  const auto takes_in = [&](size_t file) { return scenes[file]->takes.size(); };
  std::stable_sort(others.begin(), others.end(), [&](size_t a, size_t b) { return takes_in(a) < takes_in(b); });
  const bool is_skinned = has_mesh(usual, true);
  for (const size_t file : others) {
    if (is_skinned && takes_in(file) >= takes_in(commonest)) break;
    if (has_mesh(*scenes[file], true) && rig_of(*scenes[file]).reading.humanoid) return file;
  }
  return commonest;
}

// The skeleton that the graph is to have.
struct StarterCharacter {
  explicit StarterCharacter(const Scene& scene)
      : rig(rig_of(scene)), anatomy(scene.skeleton), legs(find_legs(scene.skeleton)) {}

  RetargetRig rig;
  Anatomy anatomy;
  Legs legs;
};

// As `markers: auto` and `check` will find it.
void measure_loop(StarterClip& clip, Take take, const StarterCharacter& character) {
  const Skeleton& skeleton = character.rig.skeleton;
  const Gait gait = measure_gait(skeleton, character.legs, take, clip.start, take.duration);
  clip.landings = gait.landings(true).size();
  clip.velocity = gait.contacts.velocity();
  if (clip.motion.carrier >= 0) {
    clip.velocity = on_ground(clip.motion.travel) / clip.duration();
    RootMotion::extract(take, skeleton, {clip.motion.carrier}, clip.start, take.duration);
  }
  const auto pose_at = [&](double time) { return take.pose_at(clip.start + time, skeleton); };
  clip.has_seam = find_seam_jump(character.anatomy, clip.duration(), pose_at).has_value();
}

std::vector<StarterClip> moving_takes(const Scenes& scenes, size_t file, const StarterCharacter& chosen,
                                      Warnings& warnings) {
  const RetargetRig& character = chosen.rig;
  const Skeleton& target = character.skeleton;
  const Scene& scene = *scenes[file];
  const Place place = Place::of_file(scene.path.string());
  std::vector<StarterClip> clips;
  Warnings for_the_bake;
  std::vector<std::string> unbound_takes;
  const bool is_same_rig =
      scene.skeleton.joint_names() == target.joint_names() && scene.skeleton.rest_pose() == target.rest_pose();
  const bool may_need_retarget = character.reading.humanoid && !is_same_rig;
  for (size_t i = 0; i < scene.takes.size(); ++i) {
    Take take = scene.take(i, for_the_bake);
    HumanoidHints hints = anatomy_hints_of(scene);
    hints.motion = [&take] { return &take; };
    std::optional<RetargetRig> source;
    if (may_need_retarget) source.emplace(read_rig(scene.skeleton, hints));
    const bool retargets = source && needs_retargeting(take, *source, character);
    const double first_key = first_key_time(take);
    std::vector<std::string> unbound;
    try {
      BoundTake bound = retargets ? BoundTake{retarget_take(take, *source, character, {}, place).take}
                                  : bind_take(std::move(take), scene.skeleton, target, {}, place);
      take = std::move(bound.take);
      unbound = std::move(bound.unbound);
    } catch (const Error&) {
      unbound_takes.push_back(scene.takes[i].name);
      continue;
    }
    const std::string& name = scene.takes[i].name;
    const TakeMotion motion = measure_motion(take, target);
    // Another creature shares a few names, such as `root` and `hips`.
    if (unbound.size() * 2 > static_cast<size_t>(scene.skeleton.size())) {
      unbound_takes.push_back(name);
    } else if (motion.moves) {
      clips.push_back(
          {name.substr(name.rfind('|') + 1), file, scene.takes[i], motion, motion.loops ? first_key : 0, retargets});
      clips.back().unbound = std::move(unbound);
      if (motion.loops) measure_loop(clips.back(), std::move(take), chosen);
    }
  }
  if (!unbound_takes.empty()) {
    warnings.push_back({"takes-left-out", place,
                        "takes that do not bind to the skeleton are left out: " + listed(unbound_takes, 6),
                        character.reading.humanoid && rig_of(scene).reading.humanoid
                            ? "if they are for this character, add them to `clips` and map the joints with `rename`"
                            : "if they are for this character, add them to `clips` and map the joints with `rename`; "
                              "for another creature's, pair its limbs under `retarget: {chains: [...]}`"});
  }
  // A lone take is often called "Take 001" or "mixamo.com".
  const std::string stem = scene.path.stem().string();
  if (clips.size() == 1 && (names_a_gait(words_in(stem)) || !names_a_gait(words_in(clips[0].name))))
    clips[0].name = stem;
  return clips;
}

void give_name(StarterClip& clip, std::set<std::string>& taken) {
  std::string base;
  for (const std::string& word : words_in(clip.name)) base += (base.empty() ? "" : "_") + word;
  clip.name = base = base.empty() ? "clip" : base;
  for (int repeat = 2; !taken.insert(clip.name).second; ++repeat) clip.name = fmt::format("{}_{}", base, repeat);
}

}  // namespace

StarterClips::StarterClips(const Scenes& scenes, Warnings& warnings) : skeleton(choose_character(scenes)) {
  const StarterCharacter character(*scenes[skeleton]);
  for (size_t file = 0; file < scenes.size(); ++file) {
    for (StarterClip& clip : moving_takes(scenes, file, character, warnings)) others.push_back(std::move(clip));
  }
  choose_gaits(*this);
  for (StarterClip& clip : others) {
    if (!std::exchange(clip.has_seam, false)) continue;
    clip.motion.loops = false;
    clip.start = 0;
  }
  const auto appeal = [](const StarterClip& clip) {
    return std::pair(clip.motion.widest_turn > 10, words_among(words_in(clip.name), showy_words) > 0);
  };
  const size_t room = gaits.size() > 1 ? 3 : 6;
  if (others.size() > room) {
    std::stable_sort(others.begin(), others.end(), [&](const auto& a, const auto& b) { return appeal(a) > appeal(b); });
    left_out = others.size() - room;
    others.resize(room);
  }
  if (gaits.size() == 1) {
    others.insert(others.begin(), gaits[0]);
    gaits.clear();
  }
  std::set<std::string> taken{"rest", "ground", "body"};
  for (StarterClip& clip : gaits) give_name(clip, taken);
  for (StarterClip& clip : others) give_name(clip, taken);
}

}  // namespace posebake
