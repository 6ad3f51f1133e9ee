#include "sculptor.h"

namespace posebake::mannequin {
namespace {

// The sides differ in colour, so that a mirrored pose or a swapped limb shows.
enum Paint { shell, rubber, left_trim, right_trim, steel, visor, paints };

void sculpt_trunk(Sculptor& sculptor) {
  sculptor.attach_to_chain({"hips", "spine1", "spine2", "spine3"});
  sculptor.loft(rubber,
                {{0, .12, .08},
                 {.05, .122, .084},
                 {.09, .116, .082},
                 {.13, .113, .08},
                 {.17, .116, .082},
                 {.21, .122, .086},
                 {.26, .128, .088},
                 {.3, .125, .085}},
                0.3);
  sculptor.loft(shell,
                {{.205, .112, .08, .004},
                 {.215, .134, .098, .004},
                 {.27, .148, .108, .008},
                 {.33, .162, .118, .012},
                 {.39, .17, .118, .012},
                 {.45, .168, .1, .004},
                 {.495, .14, .075, -.004},
                 {.525, .07, .052, -.006}},
                0.5);
  sculptor.attach("hips");
  sculptor.loft(shell,
                {{-.135, .025, .04},
                 {-.11, .055, .075},
                 {-.06, .11, .102, -.004},
                 {-.01, .152, .108, -.004},
                 {.035, .148, .102},
                 {.06, .138, .096},
                 {.066, .11, .076}},
                0.4);
  sculptor.box(steel, {0.145, 0.01, 0.045}, {0.04, 0.11, 0.07});  // the pouch that reloading reaches for

  sculptor.attach("neck");
  sculptor.loft(rubber, {{-.02, .052, .05}, {.04, .042, .044}, {.11, .044, .048}});
  sculptor.attach("head");
  sculptor.loft(shell, {{-.018, .025, .025, .05},
                        {-.005, .048, .058, .034},
                        {.03, .068, .084, .02},
                        {.075, .08, .098, .012},
                        {.125, .085, .103, .008},
                        {.165, .078, .094, .004},
                        {.195, .06, .073},
                        {.213, .034, .042},
                        {.22, .01, .012}});
  sculptor.ellipsoid(visor, {0, 0.108, 0.056}, {0.076, 0.036, 0.064}, 0.5);
}

void sculpt_arm(Sculptor& sculptor, const Side& side, Paint trim) {
  const Quat outward = axis_angle({0, 0, 1}, -90 * side.x);
  sculptor.attach(side.of("upper_arm"), outward);
  sculptor.ellipsoid(trim, {0, 0.012, 0}, {0.064, 0.074, 0.066});
  sculptor.loft(shell, {{.04, .046, .048}, {.09, .051, .054}, {.16, .048, .052}, {.25, .039, .041}, {.265, .028, .03}});
  sculptor.attach(side.of("forearm"), outward);
  sculptor.ellipsoid(rubber, {}, {0.04, 0.042, 0.04});
  sculptor.loft(shell, {{.02, .028, .03}, {.035, .039, .041}, {.085, .044, .046}, {.17, .034, .037}, {.21, .03, .033}});
  sculptor.loft(trim, {{.195, .028, .03}, {.2, .035, .038}, {.24, .031, .034}, {.248, .022, .024}});
  sculptor.attach(side.of("hand"));
  sculptor.ellipsoid(rubber, {}, {0.034, 0.026, 0.028});
  sculptor.ellipsoid(shell, fist_point(side) + Vec3{-0.004 * side.x, 0.004, 0}, {0.05, 0.034, 0.043}, 0.7);
  sculptor.ellipsoid(shell, {0.06 * side.x, -0.035, 0.04}, {0.036, 0.016, 0.016});
}

void sculpt_leg(Sculptor& sculptor, const Side& side, Paint trim) {
  sculptor.attach(side.of("thigh"));
  sculptor.ellipsoid(rubber, {}, {0.068, 0.072, 0.076});
  sculptor.loft(shell, {{-.4, .038, .04},
                        {-.385, .053, .056},
                        {-.29, .064, .07, .004},
                        {-.18, .076, .083, .006},
                        {-.08, .078, .084, .002},
                        {-.045, .072, .078},
                        {-.03, .05, .055}});
  sculptor.attach(side.of("shin"));
  sculptor.ellipsoid(rubber, {}, {0.051, 0.055, 0.053});
  sculptor.ellipsoid(trim, {0, -0.012, 0.036}, {0.043, 0.06, 0.032}, 0.3);
  sculptor.loft(shell, {{-.395, .026, .028},
                        {-.38, .036, .039},
                        {-.3, .038, .042},
                        {-.2, .052, .058, -.008},
                        {-.12, .057, .064, -.01},
                        {-.05, .05, .053, -.002},
                        {-.03, .036, .038}});
  sculptor.attach(side.of("foot"));
  sculptor.ellipsoid(rubber, {}, {0.036, 0.04, 0.038});

  // Lofted toward the toes, so that a ring's depth is its height and its z is the drop below the joint.
  const Quat toeward = axis_angle({1, 0, 0}, 90);
  sculptor.attach(side.of("foot"), toeward);
  sculptor.loft(trim,
                {{-.07, .018, .02, .054},
                 {-.058, .036, .032, .048},
                 {0, .042, .038, .042},
                 {.045, .045, .037, .043},
                 {.1, .049, .027, .053},
                 {.135, .047, .021, .059}},
                1);
  sculptor.attach(side.of("toe"), toeward);
  sculptor.loft(rubber,
                {{-.012, .044, .019},
                 {0, .05, .022, -.002},
                 {.045, .046, .019, .001},
                 {.07, .033, .014, .005},
                 {.078, .015, .007, .008}},
                1);
}

void sculpt_rifle(Sculptor& sculptor) {
  sculptor.attach("weapon");
  sculptor.box(steel, {0, -0.008, 0.03}, {0.044, 0.075, 0.26});
  sculptor.box(right_trim, {0, -0.003, 0.275}, {0.05, 0.058, 0.23});
  sculptor.box(steel, {0, 0, -0.16}, {0.03, 0.036, 0.14});
  sculptor.box(right_trim, butt_point + Vec3{0, 0.005, 0.055}, {0.04, 0.075, 0.09});
  sculptor.box(rubber, butt_point + Vec3{0, -0.008, 0.005}, {0.044, 0.115, 0.02});
  sculptor.box(rubber, pistol_grip, {0.03, 0.125, 0.04}, -15);
  sculptor.box(rubber, fore_grip, {0.028, 0.125, 0.032});
  sculptor.box(steel, magazine_point + Vec3{0, 0.02, 0}, {0.028, 0.16, 0.062}, 12);
  sculptor.box(steel, {0, 0.038, 0.04}, {0.018, 0.02, 0.08});
  sculptor.box(steel, {0, 0.032, 0.47}, {0.008, 0.05, 0.016});

  sculptor.attach("weapon", axis_angle({1, 0, 0}, 90));
  const auto tube = [&](Paint paint, double from, double to, double radius, double height) {
    const double bevel = radius / 5, end = radius - bevel;
    sculptor.loft(paint,
                  {{from, end, end}, {from + bevel, radius, radius}, {to - bevel, radius, radius}, {to, end, end}}, 0,
                  {0, 0, -height});
  };
  tube(steel, 0.38, 0.56, 0.011, 0);
  tube(rubber, 0.54, muzzle_point.z, 0.017, 0);
  tube(rubber, -0.02, 0.11, 0.02, 0.064);
}

}  // namespace

Model make_model(const Skeleton& skeleton) {
  Sculptor sculptor(skeleton, paints);
  sculpt_trunk(sculptor);
  for (const auto& [side, trim] : {std::pair{left, left_trim}, std::pair{right, right_trim}}) {
    sculpt_arm(sculptor, side, trim);
    sculpt_leg(sculptor, side, trim);
  }
  sculpt_rifle(sculptor);
  return {.meshes = {sculptor.finish()},
          .materials = {{"shell", {0.78F, 0.76F, 0.7F, 1}},
                        {"rubber", {0.035F, 0.04F, 0.05F, 1}},
                        {"left", {0.04F, 0.3F, 0.7F, 1}},
                        {"right", {0.9F, 0.27F, 0.03F, 1}},
                        {"steel", {0.1F, 0.11F, 0.13F, 1}},
                        {"visor", {0.01F, 0.09F, 0.13F, 1}}}};
}

}  // namespace posebake::mannequin
