#include "commands/init/starter_gaits.h"

#include <algorithm>
#include <map>

#include "math/facing.h"
#include "rig/take_names.h"

namespace posebake {
namespace {

using Clips = std::vector<StarterClip>;

const TakeWords plain_words{"loop", "cycle", "fwd", "forward", "forwards", "anim", "a", "1", "01"};
const TakeWords way_words{"back", "backward", "backwards", "bwd", "left", "right", "strafe", "strafing", "sideways"};
const TakeWords off_gait_words{"crouch", "swim", "turn", "start", "stop", "to", "jump", "sitting"};

// Degrees from straight ahead at which a gait is a strafe.
constexpr double least_strafe = 25;

double in_centimetres(double metres) { return std::round(100 * metres) / 100 + 0.0; }

// How far a name is from a bare gait's.
size_t frills_of(const TakeWords& words) { return words.size() - words_among(words, plain_words); }

bool may_blend(const StarterClip& clip, const TakeWords& words) {
  return clip.motion.loops && words_among(words, off_gait_words) == 0;
}

// The looping take with the plainest name for each gait, at its usual speed.
Clips take_gaits(Clips& clips) {
  Clips gaits;
  for (const UsualGait& gait : usual_gaits()) {
    auto best = clips.end();
    for (auto clip = clips.begin(); clip != clips.end(); ++clip) {
      const TakeWords words = words_in(clip->name);
      if (!may_blend(*clip, words) || words_among(words, gait.names) == 0 || words_among(words, way_words) > 0)
        continue;
      if (best == clips.end() || frills_of(words) < frills_of(words_in(best->name))) best = clip;
    }
    if (best == clips.end()) continue;
    gaits.push_back(*best);
    gaits.back().speed = gait.speed;
    clips.erase(best);
  }
  return gaits;
}

// Only if all but the idle have a speed, and no two the same.
bool measure_speeds(Clips& gaits) {
  Clips measured = gaits;
  for (StarterClip& gait : measured) {
    if (gait.speed == 0) {
      gait.velocity = {};
      continue;
    }
    gait.speed = in_centimetres(length(gait.velocity));
    if (gait.speed == 0) return false;
  }
  std::ranges::stable_sort(measured, {}, &StarterClip::speed);
  if (std::ranges::adjacent_find(measured, {}, &StarterClip::speed) != measured.end()) return false;
  gaits = std::move(measured);
  return true;
}

// For each eighth of the circle but the one ahead, the take with the plainest name for each gait that goes that way.
Clips take_strafes(Clips& clips, const Vec3& ahead) {
  std::map<std::pair<long, size_t>, size_t> best;  // by eighth and gait
  for (size_t i = 0; i < clips.size(); ++i) {
    const TakeWords words = words_in(clips[i].name);
    if (!may_blend(clips[i], words) || words_among(words, way_words) == 0 || clips[i].velocity == Vec3{}) continue;
    const double yaw = Facing{ahead}.rotator_of(clips[i].velocity).y;
    if (std::abs(yaw) < least_strafe || clips[i].landings == 0) continue;
    const auto named = [&](const UsualGait& gait) { return words_among(words, gait.names) > 0; };
    const size_t gait = std::ranges::find_if(usual_gaits(), named) - usual_gaits().begin();
    if (gait == usual_gaits().size() && frills_of(words) > words_among(words, way_words)) continue;
    size_t& chosen = best.try_emplace({(std::lround(yaw / 45) + 8) % 8, gait}, i).first->second;
    if (frills_of(words) < frills_of(words_in(clips[chosen].name))) chosen = i;
  }
  std::vector<bool> is_chosen(clips.size());
  for (const auto& [way, index] : best) is_chosen[index] = true;
  Clips strafes, rest;
  for (size_t i = 0; i < clips.size(); ++i) (is_chosen[i] ? strafes : rest).push_back(std::move(clips[i]));
  clips = std::move(rest);
  return strafes;
}

// Gaits in opposite directions need something between them, so one pose of the first stands in for a missing idle.
void lay_out_on_ground(Clips& gaits, Clips strafes) {
  for (StarterClip& strafe : strafes) gaits.push_back(std::move(strafe));
  if (gaits[0].velocity != Vec3{}) {
    StarterClip stand{"stand", gaits[0].file, gaits[0].take, {.loops = true}, 0, gaits[0].needs_retarget};
    stand.is_one_pose = true;
    stand.unbound = gaits[0].unbound;
    gaits.insert(gaits.begin(), stand);
  }
  Clips placed;
  for (StarterClip& gait : gaits) {
    gait.velocity = {in_centimetres(gait.velocity.x), 0, in_centimetres(gait.velocity.z)};
    if (std::ranges::count(placed, gait.velocity, &StarterClip::velocity) == 0) placed.push_back(std::move(gait));
  }
  gaits = std::move(placed);
}

}  // namespace

void choose_gaits(StarterClips& clips) {
  Clips& gaits = clips.gaits;
  gaits = take_gaits(clips.others);
  clips.measured_speeds = measure_speeds(gaits);
  if (clips.measured_speeds) {
    const bool has_way = !gaits.empty() && gaits.back().speed > 0;
    Clips strafes = take_strafes(clips.others, has_way ? normalized(gaits.back().velocity) : Facing{}.forward);
    clips.has_strafes = !strafes.empty();
    if (clips.has_strafes) lay_out_on_ground(gaits, std::move(strafes));
  }
  const auto stands = [](const StarterClip& gait) { return gait.velocity == Vec3{} && gait.landings == 0; };
  const auto makes_whole_strides = [](const StarterClip& gait) { return gait.landings > 0 && gait.landings % 2 == 0; };
  const auto striding = std::ranges::count_if(gaits, makes_whole_strides);
  clips.syncs_by_feet = striding > 1 && striding + std::ranges::count_if(gaits, stands) == std::ssize(gaits);
}

}  // namespace posebake
