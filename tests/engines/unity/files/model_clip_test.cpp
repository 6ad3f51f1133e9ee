#include "engines/unity/files/clip_reading.h"
#include "engines/unity/files/clip_source.h"
#include "engines/unity/files/model_ids.h"
#include "engines/unity/files/text_curves.h"
#include "formats/import.h"
#include "support/humanoids.h"
#include "workspace.h"

namespace posebake::unity::test {
namespace {

constexpr int64_t take_001 = 1827226128182048838;

std::string one_clip(const std::string& keys, const std::string& frames = "0\n      lastFrame: 20") {
  return fmt::format(
      "  animations:\n    clipAnimations:\n    - name: Take 001\n      takeName: Take 001\n"
      "      firstFrame: {}\n      {}\n",
      frames, keys);
}

// In two seconds the hips go from x = 0 to 2, and the arm turns by 60 degrees about z.
MemoryModel& add_slider(Workspace& work, const std::string& settings, double start = 0) {
  MemoryModel& model = work.model("Assets/Hero.fbx", 2, settings);
  Take& take = model.add_take("Take 001", 2, start);
  take.joints[1].translation = {3, Interpolation::linear, {0, 2}, {0, 1, 0, 2, 1, 0}};
  take.joints[2].rotation = {4, Interpolation::linear, {0, 2}, {0, 0, 0, 1, 0, 0, 0.5F, 0.8660254F}};
  work.open({reference(take_001, 2)});
  return model;
}

const Value& first_clip(const Workspace& work) { return work.graph.document.find("clips")->entries()[0].value; }

}  // namespace

TEST_CASE("ids are hashed as Unity hashes them") {
  CHECK(hashed_id("AnimationClip", "Take 001") == take_001);
  CHECK(hashed_id("AnimationClip", "Root.001|Grip") == -9000822309328217136);
  CHECK(hashed_id("GameObject", "//RootNode/root") == 919132149155446097);
}

TEST_CASE("each kind of clip id finds its clip, and a stored one comes before a hash") {
  const std::string listed_clips =
      "  animations:\n    clipAnimations:\n    - {name: Take 001, takeName: T}\n"
      "    - {name: B, takeName: T, internalID: 55}\n    - {name: B, takeName: T}\n";
  const auto name_of = [&](const std::string& settings, int64_t id, const std::string& file = "Assets/Hero.fbx") {
    Workspace work;
    work.model(file, 2, settings).add_take("T", 1);
    work.open({reference(id, 2)});
    return work.clip() != nullptr ? work.clip()->name : "none";
  };
  const std::string old_table = "  fileIDToRecycleName:\n    400000: Take 001\n    7400000: B\n";
  const auto table = fmt::format("  internalIDToNameTable:\n  - first:\n      74: {}\n    second: B\n", take_001);
  CHECK(name_of(old_table + listed_clips, 7400000) == "B");
  CHECK(name_of(old_table + listed_clips, 400000) == "none");
  CHECK(name_of(table + listed_clips, take_001) == "B");
  CHECK(name_of(listed_clips, 55) == "B");
  CHECK(name_of(listed_clips, take_001) == "Take 001");
  CHECK(name_of(listed_clips, hashed_id("AnimationClip", "B", 1)) == "B");
  CHECK(name_of(listed_clips, 7400002) == "B");
  CHECK(name_of(listed_clips, 56) == "none");
  CHECK(name_of(listed_clips + "    - {name: C, takeName: Gone, internalID: 56}\n", 56) == "none");
  CHECK(name_of("", hashed_id("AnimationClip", "T")) == "T");
  CHECK(name_of("", hashed_id("AnimationClip", "jog"), "Assets/Hero@jog.fbx") == "jog");
  CHECK(name_of("  importAnimation: 0\n", hashed_id("AnimationClip", "T")) == "none");
}

TEST_CASE("a clip's frames are on the file's time line, and it is converted only when played") {
  Workspace work;
  const MemoryModel& model = add_slider(work,
                                        one_clip("loopTime: 1\n      cycleOffset: 0.25\n      events:\n"
                                                 "      - {time: 0.5, functionName: Step}",
                                                 "35\n      lastFrame: 43"),
                                        3);
  CHECK(work.clip()->duration == Approx(0.8));
  CHECK(work.clip()->cycle_offset == 0.25);
  work.cast();
  const Scene& scene = work.finish();
  CHECK(model.conversions == 0);
  const Take take = scene.take(0, work.graph.warnings);
  CHECK(take.joints[1].translation.at(0)[0] == Approx(0.5));
  CHECK(take.joints[1].translation.at(0.8)[0] == Approx(1.3));
  CHECK(take.joints[1].rotation.empty());
  CHECK(first_clip(work).find("loop")->boolean());
  CHECK(first_clip(work).find("notifies")->items()[0].find("time")->number() == Approx(0.4));
  CHECK(work.graph.warnings.empty());
  CHECK(work.graph.missing.empty());
}

TEST_CASE("loop pose spreads the gap over the clip, but for what is root motion") {
  Workspace work;
  const bool travels = GENERATE(false, true);
  add_slider(work,
             one_clip("loopTime: 1\n      loopBlend: 1\n      loopBlendPositionY: 1\n      loopBlendOrientation: 1") +
                 (travels ? "  humanDescription:\n    rootMotionBoneName: Hips\n" : ""));
  const Take take = work.play();
  CHECK(take.joints[1].translation.at(1.5)[0] == Approx(travels ? 1.5 : 0).margin(1e-6));
  CHECK(angle_between(to_quat(take.joints[2].rotation.at(2)), {}) < 1e-3);
  // 15 degrees, less twice the angle of (0.75 + 0.25 cos 30, 0.25 sin 30).
  CHECK(angle_between(to_quat(take.joints[2].rotation.at(0.5)), {}) == Approx(15 - 14.73851).margin(1e-3));
  const Value* root = first_clip(work).find("root_motion");
  REQUIRE((root != nullptr) == travels);
  if (travels)
    CHECK(root->find("joint")->text() + root->find("axes")->text() + root->find("yaw")->text() == "Hipsxzfalse");
}

TEST_CASE("an additive reference is the clip's first pose, or a frame that may be outside it") {
  Workspace work;
  const int has_frame = GENERATE(0, 1);
  add_slider(work, one_clip(fmt::format("hasAdditiveReferencePose: {}\n      additiveReferencePoseFrame: 2", has_frame),
                            "10\n      lastFrame: 20"));
  const AnimationClip& clip = *work.clip();
  const std::string name = work.cast().additive_reference(clip);
  const Take pose = work.finish().take(1, work.graph.warnings);
  CHECK(pose.name == name);
  CHECK(pose.duration == 0);
  CHECK(pose.joints[1].translation.at(0)[0] == Approx(has_frame ? 0.2 : 1));
}

TEST_CASE("a model's scale factor and a clip's own mask are honoured") {
  Workspace work;
  add_slider(work, one_clip("maskType: 0\n      transformMask:\n      - {path: Rig/Hips, weight: 1}\n"
                            "      - {path: Rig/Hips/Arm, weight: 0}") +
                       "  meshes:\n    globalScale: 0.5\n    useFileScale: 0\n")
      .metres_per_unit = 0.1;
  const Take take = work.play();
  CHECK(work.character->skeleton().joints[2].rest.translation.y == Approx(5));
  CHECK(take.joints[1].translation.at(2)[0] == Approx(10));
  CHECK(take.joints[2].rotation.empty());
}

TEST_CASE("a root's scale that the FBX reader folded away is put back, as Unity's own files have it") {
  Workspace work;
  add_slider(work, "").folded_scales = {{0, 100}};
  const Take take = work.play();
  const Scene& scene = *work.graph.scenes.begin()->second;
  CHECK(scene.skeleton.joints[0].rest == Transform{{0, 1, 0}, {}, {100, 100, 100}});
  CHECK(near(scene.skeleton.joints[2].rest.translation, {0, 0.01, 0}));
  CHECK(near(to_vec3(take.joints[1].translation.at(2)), {0.02, 0.01, 0}));
  CHECK(scene.model(work.graph.warnings, work.graph.files).meshes[0].bones[0].inverse_bind.x.x == Approx(0.01));
}

TEST_CASE("a real model has the transforms that Unity stored for its avatar", "[shared]") {
  if (!posebake::test::have_shared()) return;
  const std::filesystem::path file = posebake::test::shared_path(
      "engines/unity/projects/mappers-peak/Assets/Features/Player/Kenney Character Assets/Animations/run.fbx");
  EngineRequest request{file};
  request.import = [](const std::filesystem::path& path) { return import_scene(path); };
  Project project(request);
  const std::shared_ptr<const Scene> model = project.model(file);
  const std::vector<Property> stored = project.import_settings(file)["humanDescription"]["skeleton"].items();
  CHECK(model->top_nodes == 1);
  CHECK(model->skeleton.joints[0].rest.scale.x == Approx(stored.at(0)["scale"]["x"].number()));
  // Unity stored the start of the first take, and then turned human bones into a T pose.
  Warnings warnings;
  const std::vector<Transform> first_pose = model->take(0, warnings).pose_at(0, model->skeleton);
  std::set<std::string> human_bones;
  for (const auto& entry : human_bones_of(project, project.import_settings(file))) human_bones.insert(entry.second);
  REQUIRE(stored.size() > human_bones.size() + 20);
  for (const Property& bone : stored) {
    const Transform& rest = first_pose[std::max(0, model->skeleton.find_joint(bone["name"].text()))];
    const auto vector_of = [&](const char* key) {
      return Vec3{bone[key]["x"].number(), bone[key]["y"].number(), bone[key]["z"].number()};
    };
    const Vec3 axis = vector_of("rotation");
    const Quat turn = normalized(right_handed(Quat{axis.x, axis.y, axis.z, bone["rotation"]["w"].number()}));
    INFO(bone["name"].text());
    CHECK(length(right_handed(vector_of("position")) - rest.translation) < 1e-6);
    if (!human_bones.contains(bone["name"].text())) CHECK(angle_between(turn, rest.rotation) < 1e-3);
  }
}

TEST_CASE("a clip that is not found or cannot be read stands in, and says why") {
  Workspace work;
  work.asset("Assets/A.anim", 2, "version https://git-lfs.github.com/spec/v1\n");
  work.model("Assets/B.blend", 3);
  work.open({reference(7400000, 2), reference(7400000, 3), reference(7400000, 4), "{fileID: 0}"});
  CHECK(work.clip(0)->name == "state");
  CHECK(work.clip(1)->name == "state (2)");
  CHECK(work.clip(2) == work.clip(2));
  CHECK(work.clip(3) == nullptr);
  CHECK_FALSE(work.cast().is_found());
  CHECK(work.finish().take(2, work.graph.warnings).duration == 1);
  CHECK(work.warns("missing-clip", "git lfs pull"));
  CHECK(work.warns("missing-clip", "export it as FBX"));
  CHECK(work.warns("missing-clip", guid(4)));
  CHECK(work.warns("missing-skeleton", "--skeleton"));
}

TEST_CASE("a Humanoid clip is retargeted by the avatar's map, starts over the origin, and is masked by body parts") {
  Workspace work;
  const int keeps_origin = GENERATE(0, 1);
  // The avatar takes the neck for the head, which no guess would.
  const std::string avatar =
      "  animationType: 3\n  humanDescription:\n    human:\n    - {boneName: neck_01, humanName: Head}\n";
  work.model("Assets/Hero.fbx", 3, avatar).skeleton = posebake::test::unreal_rig();
  MemoryModel& source = work.model(
      "Assets/Walk.fbx", 2,
      one_clip(fmt::format("keepOriginalPositionXZ: {0}\n      keepOriginalOrientation: {0}", keeps_origin)) +
          "  animationType: 3\n");
  source.skeleton = posebake::test::mixamo_rig();
  const Humanoid theirs = read_humanoid(source.skeleton).humanoid.value();
  const auto height = static_cast<float>(source.skeleton.joints[theirs.hips].rest.translation.y);
  JointTracks& hips = source.add_take("Take 001", 2).joints[theirs.hips];
  hips.translation = {3, Interpolation::linear, {0}, {1, height, 0}};
  hips.rotation = {4, Interpolation::linear, {0}, {0, 0.70710678F, 0, 0.70710678F}};
  std::string words;
  for (int part = 0; part < 13; ++part) words += part == 5 ? "01000000" : "00000000";
  work.asset("Assets/LeftArm.mask", 4,
             "--- !u!319 &31900000\nAvatarMask:\n  m_Mask: " + words + "\n  m_Elements: []\n");
  work.open({reference(take_001, 2), reference(31900000, 4)});
  const AnimationClip& clip = *work.clip();
  CHECK(&work.clips->mirrored(work.clips->mirrored(clip)) == &clip);

  const Take take = work.play("Assets/Hero.fbx");
  const Skeleton& skeleton = work.character->skeleton();
  const ModelPose pose = pose_in_model(skeleton, take.pose_at(0, skeleton));
  const Vec3 left = pose[skeleton.find_joint("thigh_l")].position(),
             right = pose[skeleton.find_joint("thigh_r")].position();
  CHECK(length(normalized(left - right) - (keeps_origin ? Vec3{0, 0, -1} : Vec3{1, 0, 0})) < 1e-3);
  CHECK((left + right).x / 2 == Approx(keeps_origin).margin(0.1));
  CHECK(work.graph.scenes.begin()->second->stated_roles.at("head") == skeleton.find_joint("neck_01"));
  CHECK_FALSE(take.joints[skeleton.find_joint("calf_l")].rotation.empty());
  CHECK(work.warns("humanoid-approximated", "Take 001"));
  CHECK(first_clip(work).find("root_motion")->find("joint")->text() == "pelvis");
  CHECK(work.graph.document.find("clips")->entries()[1].value.find("mirror")->boolean());

  const MaskWeights mask = work.character->mask(work.uses[1]).value();
  CHECK_FALSE(mask.root_motion);
  for (const char* joint : {"clavicle_l", "upperarm_l", "hand_l"})
    CHECK(mask.joints.at(skeleton.find_joint(joint)) == 1);
  for (const char* joint : {"pelvis", "upperarm_r", "thigh_l", "index_01_l"})
    CHECK(mask.joints.at(skeleton.find_joint(joint)) == 0);
}

TEST_CASE("a Humanoid clip on a character that is none plays nothing, and says so") {
  Workspace work;
  add_slider(work, "  animationType: 3\n");
  CHECK(work.play().joints[1].translation.empty());
  CHECK(work.warns("unbound-channel", "Hero.fbx is not"));
}

TEST_CASE("a Based Upon that is not honoured is warned of only if it would move the clip") {
  // The hips are 2 m up. They start over the origin and face ahead, and are 1 m to the side by frame 10.
  const auto [key, first_frame, warning] =
      GENERATE(table<std::string, int, std::string>({{"keepOriginalPositionXZ: 0", 0, ""},
                                                     {"keepOriginalPositionXZ: 1", 10, ""},
                                                     {"keepOriginalPositionXZ: 0", 10, "position over the ground"},
                                                     {"keepOriginalOrientation: 0", 10, ""},
                                                     {"keepOriginalPositionY: 0", 0, "height"}}));
  Workspace work;
  add_slider(work, one_clip(key, fmt::format("{}\n      lastFrame: 20", first_frame)) +
                       "  humanDescription:\n    rootMotionBoneName: Hips\n");
  work.play();
  CHECK(work.warns("not-honoured", warning) == !warning.empty());
  CHECK(work.warns("not-honoured", "Hero.fbx.meta:10:") == !warning.empty());
}

TEST_CASE("a root node that starts turned is warned of, unless its rotation is based upon the original") {
  const int is_original = GENERATE(0, 1);
  Workspace work;
  MemoryModel& model = add_slider(work, one_clip(fmt::format("keepOriginalOrientation: {}", is_original)) +
                                            "  humanDescription:\n    rootMotionBoneName: Hips\n");
  model.keys[0].joints[1].rotation = {4, Interpolation::linear, {0}, {0, 0.5F, 0, 0.8660254F}};
  work.play();
  CHECK(work.warns("not-honoured", "root's rotation") == (is_original == 0));
}

TEST_CASE("Bake Axis Conversion is warned of") {
  const int is_on = GENERATE(0, 1);
  Workspace work;
  add_slider(work, fmt::format("  meshes:\n    bakeAxisConversion: {}\n", is_on));
  work.play();
  CHECK(work.warns("not-honoured", "Hero.fbx.meta:5:") == (is_on == 1));
}

TEST_CASE("a model's .meta that is cut at a line's end gives no clip") {
  Workspace work;
  add_slider(work, "  serializedVersion: 22200\n  materials:\n    materialImportMode: 2\n");
  CHECK_THAT(work.clip()->missing.value().message, Catch::Contains("cut short"));
}

TEST_CASE("a clip whose take is gone is named with that take") {
  Workspace work;
  add_slider(work, one_clip("")).takes[0].name = "Renamed";
  REQUIRE(work.clip() == nullptr);
  CHECK_THAT(why_no_clip(*work.project, work.uses[0], "it").message, Catch::Contains("its take, \"Take 001\""));
}

}  // namespace posebake::unity::test
