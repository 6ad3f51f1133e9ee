#include <fmt/format.h>

#include "motions.h"

namespace posebake::mannequin {
namespace {

constexpr double idle_seconds = 2, fall_seconds = 0.8, stunned_seconds = 2;
constexpr double air_height = 0.32;

Quat turn_by(const Vec3& rotator) { return turn(rotator.x, rotator.y, rotator.z); }

// Moves a planted foot to a new place between two times.
void step(Foot& foot, const Foot& to, double time, double start, double end) {
  const double share = eased(time, {{start, 0}, {end, 1}}), progress = (time - start) / (end - start);
  const double clear = progress > 0 && progress < 1 ? wave(progress / 2) : 0;
  foot = {lerp(foot.ground, to.ground, share) + up_axis * (0.07 * clear), foot.yaw + (to.yaw - foot.yaw) * share,
          foot.heel + 14 * clear};
}

// Bends at the hips and knees, with the rifle dipping.
void crouch(Stance& stance, double depth) {
  stance.hips = stance.hips + Vec3{0, -depth, -0.3 * depth};
  stance.hips_turn = turn(-70 * depth, 0) * stance.hips_turn;
  stance.chest = turn(-85 * depth, 0) * stance.chest;
  stance.rifle = turn(-45 * depth, 0) * stance.rifle;
  stance.gaze = turn(-30 * depth, 0) * stance.gaze;
}

Stance idle(double time) {
  const double phase = time / idle_seconds;
  Stance stance;
  stance.hips = stance.hips + Vec3{0.008 * wave(phase), -0.008 * swell(phase), 0};
  stance.chest = turn(1.5 * swell(phase), 0) * stance.chest;
  stance.gaze = turn(swell(phase), 1.5 * wave(phase)) * stance.gaze;
  return stance;
}

// The spine takes most of the yaw and half of the pitch; the arms swing the rifle about its butt for the rest.
Stance aim(double pitch, double yaw) {
  Stance stance;
  const double left_to_arms = yaw > 0 ? 0.33 : 0.2;
  stance.chest = turn(0.5 * pitch - 6, yaw) * turn(0, blade - left_to_arms * yaw);
  stance.gaze = turn(0.85 * pitch, yaw) * stance.gaze;
  stance.rifle = turn(pitch, yaw);
  return stance;
}

Stance turn_right(double time) {
  Stance stance;
  const auto turned = [](const Foot& foot) { return Foot{rotate(yaw_rotation(90), foot.ground), foot.yaw + 90}; };
  stance.root_yaw = eased(time, {{0, 0}, {1, 90}});
  step(stance.right_foot, turned(stance.right_foot), time, 0.08, 0.48);
  step(stance.left_foot, turned(stance.left_foot), time, 0.52, 0.94);
  stance.hips = stance.hips + Vec3{0.04 * wave(time) * swell(time), -0.025 * swell(time), 0};
  const Quat lead = yaw_rotation(14 * swell(time));
  stance.chest = lead * stance.chest;
  stance.rifle = lead;
  stance.gaze = lead * lead * stance.gaze;
  return stance;
}

// `height` is of the whole body; `tuck` from 0 to 1 draws up the legs and raises the rifle.
Stance airborne(double height, double tuck, double heel) {
  Stance stance;
  stance.hips.y += height;
  const double clear = std::max(0.0, height - 0.04);
  stance.left_foot.ground = stance.left_foot.ground + Vec3{0, clear + 0.2 * tuck, 0.1 * tuck};
  stance.right_foot.ground = stance.right_foot.ground + Vec3{0, clear + 0.09 * tuck, -0.1 * tuck};
  stance.left_foot.heel = heel;
  stance.right_foot.heel = heel + 12 * tuck;
  stance.chest = turn(5 * tuck, 0) * stance.chest;
  stance.rifle = turn(16 * tuck, -10 * tuck);
  stance.gaze = turn(-14 * tuck, 0) * stance.gaze;
  return stance;
}

// Ends where `fall` starts.
Stance jump(double time) {
  const double rise = eased(time, {{0.16, 0}, {0.5, 1}});
  Stance stance = airborne(air_height * rise, eased(time, {{0.28, 0}, {0.5, 1}}), eased(time, {{0.15, 0}, {0.26, 32}}));
  crouch(stance, eased(time, {{0, 0}, {0.14, 0.17}, {0.28, 0}}));
  return stance;
}

Stance fall(double time) {
  const double phase = time / fall_seconds;
  Stance stance = airborne(air_height, 1, 32);
  const Vec3 pedal{0, -0.07 * swell(phase), 0.08 * wave(phase)};
  stance.left_foot.ground = stance.left_foot.ground + pedal;
  stance.right_foot.ground = stance.right_foot.ground - pedal;
  stance.chest = turn(3 * swell(phase), 0, 3 * wave(phase)) * stance.chest;
  stance.rifle = turn(5 * swell(phase), 0, 4 * wave(phase)) * stance.rifle;
  return stance;
}

// Starts where `fall` does.
Stance land(double time) {
  const double drop = std::min(1.0, time / 0.14);
  Stance stance =
      airborne(air_height * (1 - drop * drop), eased(time, {{0, 1}, {0.13, 0}}), eased(time, {{0.11, 32}, {0.19, 0}}));
  crouch(stance, eased(time, {{0.1, 0}, {0.25, 0.27}, {0.6, 0}}));
  return stance;
}

// Sways in a circle with the rifle hanging and a hand to the head.
Stance stunned(double time) {
  const double phase = time / stunned_seconds, aside = wave(phase), ahead = wave(phase + 0.25);
  Stance stance;
  stance.hips = {0.05 * aside, -0.085 + 0.012 * wave(2 * phase), -0.03 + 0.03 * ahead};
  stance.hips_turn = turn(-6, 5 * aside, -4 * aside);
  stance.chest = turn(-24 + 7 * ahead, 6, 11 * aside);
  stance.gaze = turn(-36 + 12 * wave(phase + 0.15), 8 * aside, 18 * wave(phase - 0.1));
  stance.butt = {-0.26, -0.13, -0.02};
  stance.rifle = turn(-58 + 5 * ahead, 6 * aside);
  stance.letting_go = 1;
  stance.free_hand = {0.085 - 0.015 * wave(phase - 0.2), 0.35, 0.135};
  return stance;
}

// Pulls the magazine, swaps it at the hip pouch, seats the new one and works the bolt.
Stance reload(double time) {
  const double lowered = eased(time, {{0, 0}, {0.3, 1}, {1.7, 1}, {2, 0}});
  const double jolt = eased(time, {{1.2, 0}, {1.27, 1}, {1.42, 0}});
  const Vec3 under = magazine_point + Vec3{0, -0.04, 0}, drawn = magazine_point + Vec3{0, -0.19, 0.02};
  const Vec3 bolt{0.055, 0.015, 0.12}, bolt_back{0.055, 0.015, 0.02};
  Stance stance;
  stance.chest = turn(-4 * lowered, -12 * lowered) * stance.chest;
  stance.gaze = turn(-20 * lowered, -8 * lowered, -6 * lowered) * stance.gaze;
  stance.butt = stance.butt + Vec3{-0.06, -0.19, -0.03} * lowered;
  stance.rifle = turn_by(Vec3{26 + 5 * jolt, -16, 28} * lowered);
  stance.left_grip = eased<Vec3>(time, {{0.05, fore_grip},
                                        {0.3, under},
                                        {0.36, under},
                                        {0.52, drawn},
                                        {1.1, drawn},
                                        {1.25, under},
                                        {1.32, under},
                                        {1.48, bolt},
                                        {1.6, bolt_back},
                                        {1.65, bolt_back},
                                        {1.92, fore_grip}});
  stance.letting_go = eased(time, {{0.45, 0}, {0.74, 1}, {0.84, 1}, {1.14, 0}});
  stance.free_hand = {0.2, -0.26, 0.01};
  return stance;
}

Stance recoil(double time) {
  const double kick = eased(time, {{0, 0}, {1.0 / 15, 1}, {0.3, 0}});
  Stance stance;
  stance.chest = turn(4 * kick, 3 * kick) * stance.chest;
  stance.gaze = turn(2 * kick, 0) * stance.gaze;
  stance.butt.z -= 0.025 * kick;
  stance.rifle = turn(7 * kick, 0);
  return stance;
}

// Winds up over the right shoulder, then steps in and swings the rifle down and across.
Stance melee(double time) {
  const Vec3 lunge{0, 0, 0.7};
  Stance stance;
  stance.root = eased<Vec3>(time, {{0.12, {}}, {0.5, lunge * 0.62}, {0.9, lunge}});
  step(stance.left_foot, {stance.left_foot.ground + lunge, stance.left_foot.yaw}, time, 0.14, 0.46);
  stance.right_foot.heel = eased(time, {{0.2, 0}, {0.45, 38}, {0.6, 38}, {0.85, 0}});
  step(stance.right_foot, {stance.right_foot.ground + lunge, stance.right_foot.yaw}, time, 0.54, 0.9);
  stance.hips.y -= eased(time, {{0, 0}, {0.2, 0.03}, {0.46, 0.15}, {0.6, 0.14}, {1, 0}});

  const double raised = eased(time, {{0, 0}, {0.26, 1}, {0.46, 0}});
  const double struck = eased(time, {{0.28, 0}, {0.48, 1}, {0.6, 1}, {1, 0}});
  const auto swung = [&](const Vec3& wound_up, const Vec3& through) { return wound_up * raised + through * struck; };
  stance.hips_turn = turn_by(swung({0, 18, 0}, {-10, -16, 0}));
  stance.chest = turn_by(swung({10, 32, 0}, {-14, -58, 0})) * stance.chest;
  stance.gaze = turn_by(swung({0, 8, 0}, {-6, -12, 0})) * stance.gaze;
  stance.rifle = turn_by(swung({58, 62, 0}, {-14, -66, -35}));
  stance.butt = stance.butt + swung({0.05, -0.2, 0.06}, {-0.04, -0.12, 0.1});
  return stance;
}

}  // namespace

std::vector<Motion> actions() {
  std::vector<Motion> motions{
      {"idle", idle_seconds, idle}, {"turn_right", 1, turn_right}, {"jump", 0.5, jump},
      {"fall", fall_seconds, fall}, {"land", 0.6, land},           {"stunned", stunned_seconds, stunned},
      {"reload", 2, reload},        {"recoil", 0.3, recoil},       {"melee", 1, melee}};
  using Named = std::pair<const char*, double>;
  for (const Named& pitch : {Named{"up", 60}, Named{"level", 0}, Named{"down", -60}}) {
    for (const Named& yaw : {Named{"left", -90}, Named{"centre", 0}, Named{"right", 90}}) {
      motions.push_back({fmt::format("aim_{}_{}", pitch.first, yaw.first), 0,
                         [pose = aim(pitch.second, yaw.second)](double /*time*/) { return pose; }});
    }
  }
  return motions;
}

}  // namespace posebake::mannequin
