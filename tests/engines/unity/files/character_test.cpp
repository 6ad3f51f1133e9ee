#include "engines/unity/files/model_ids.h"
#include "workspace.h"

namespace posebake::unity::test {
namespace {

// The game object's id is 100 more than the transform's.
std::string placed(int id, const std::string& name, int father, const std::string& position = "{x: 1, y: 2, z: 3}") {
  return fmt::format(
      "--- !u!1 &{0}\nGameObject:\n  m_Name: {2}\n--- !u!4 &{1}\nTransform:\n  m_GameObject: {{fileID: {0}}}\n"
      "  m_LocalPosition: {4}\n  m_Father: {{fileID: {3}}}\n",
      id + 100, id, name, father, position);
}

std::string animator_on(int transform) {
  return fmt::format("--- !u!95 &95\nAnimator:\n  m_GameObject: {{fileID: {}}}\n  m_Controller: {}\n", transform + 100,
                     reference(9100000, 1));
}

std::string changed(int64_t target, const std::string& property, const std::string& value) {
  return fmt::format("    - target: {{fileID: {}}}\n      propertyPath: {}\n      {}\n", target, property, value);
}

std::string instance_of(int guid_number, int id, int parent, const std::string& changes = {}) {
  return fmt::format(
      "--- !u!1001 &{}\nPrefabInstance:\n  m_Modification:\n    m_TransformParent: {{fileID: {}}}\n"
      "    m_Modifications:\n{}  m_SourcePrefab: {}\n",
      id, parent, changes, reference(100100000, guid_number));
}

using Names = std::vector<std::string>;

}  // namespace

TEST_CASE("the character is what is below the Animator of the one prefab that uses the controller") {
  Workspace work;
  work.asset(
      "Assets/Far/Hero.prefab", 2,
      placed(3, "Hand", 2) + placed(1, "Top", 0) + placed(2, "Body", 1) + placed(4, "Camera", 1) + animator_on(2));
  work.asset("Assets/Tree.prefab", 3, placed(1, "Tree", 0));
  work.open({});
  const Skeleton& skeleton = work.cast().skeleton();
  REQUIRE(skeleton.joint_names() == Names{"Body", "Hand"});
  CHECK(skeleton.joints[1].rest.translation == Vec3{-1, 2, 3});
  CHECK(work.cast("Assets/Tree.prefab").skeleton().joints.at(0).rest.translation == Vec3{});

  work.asset("Assets/Twin.prefab", 4, placed(1, "Twin", 0) + animator_on(1));
  work.open({});
  CHECK_FALSE(work.cast().is_found());
  work.finish();
  CHECK(work.warns("missing-skeleton", "Twin.prefab"));
}

TEST_CASE("a variant of a prefab with a nested model has the model's joints and meshes, as the prefabs change them") {
  Workspace work;
  const bool old_ids = GENERATE(false, true);
  MemoryModel& model = work.model("Assets/Hero.fbx", 2,
                                  old_ids ? "  fileIDToRecycleName:\n    400004: Arm\n    9500000: //RootNode\n" : "");
  model.add_take("T", 1).joints[2].scale = {3, Interpolation::linear, {0}, {2, 2, 2}};
  const int64_t arm = old_ids ? 400004 : hashed_id("Transform", "//RootNode/root/Rig/Hips/Arm/Transform");
  const int64_t animator = old_ids ? 9500000 : hashed_id("Animator", "//RootNode/root/Animator");
  const auto in_outer = [](int64_t id) { return (id ^ 50) & INT64_MAX; };
  work.asset("Assets/Base.prefab", 3,
             placed(1, "Player", 0) + instance_of(2, 50, 1, changed(arm, "m_LocalPosition.x", "value: 5")) +
                 fmt::format("--- !u!4 &7 stripped\nTransform:\n  m_CorrespondingSourceObject: {}\n"
                             "  m_PrefabInstance: {{fileID: 50}}\n",
                             reference(arm, 2)) +
                 placed(8, "Sword", 7) + placed(9, "Shield", 7) + instance_of(99, 51, 7));
  work.asset("Assets/Variant.prefab", 4,
             instance_of(3, 60, 0,
                         changed(in_outer(arm), "m_LocalPosition.z", "value: 6") +
                             changed(in_outer(animator), "m_Controller", "objectReference: " + reference(9100000, 1)) +
                             "    m_RemovedGameObjects:\n    - {fileID: 109}\n"));
  work.open({reference(7400000, 2)});
  const Take take = work.play();
  const Scene& scene = *work.graph.scenes.begin()->second;
  REQUIRE(scene.skeleton.joint_names() == Names{"Hero", "Rig", "Hips", "Arm", "Sword"});
  CHECK(scene.skeleton.joints[3].rest.translation == Vec3{-5, 1, 6});
  CHECK(take.joints[3].scale.at(0)[0] == 2);
  CHECK(scene.skeleton.curve_names() == Names{"smile"});
  CHECK(scene.model(work.graph.warnings, work.graph.files).meshes.at(0).bones.at(0).joint == 3);
  CHECK(work.warns("missing-prefab", guid(99)));
}

TEST_CASE("an FBX model stands as its first take starts, unless its animation is not imported") {
  Workspace work;
  const int imports_animation = GENERATE(0, 1);
  MemoryModel& model = work.model("Assets/Hero.fbx", 2, fmt::format("  importAnimation: {}\n", imports_animation));
  model.format = "FBX 7.4 binary";
  model.add_take("T", 1).joints[1].translation = {3, Interpolation::linear, {0, 1}, {0, 5, 0, 0, 9, 0}};
  work.open({});
  CHECK(work.cast("Assets/Hero.fbx").skeleton().joints[1].rest.translation.y == (imports_animation ? 5 : 1));
}

TEST_CASE("a prefab that is nested in itself is refused") {
  Workspace work;
  work.asset("Assets/A.prefab", 2, placed(1, "A", 0) + instance_of(2, 50, 1));
  work.open({});
  CHECK_THROWS_WITH(work.cast("Assets/A.prefab"), Catch::Contains("nested in itself"));
}

TEST_CASE("a mask weighs joints by path, from the model's one top node if it has but one") {
  Workspace work;
  const bool lone_root = GENERATE(false, true);
  work.model("Assets/Hero.fbx", 2).top_nodes = lone_root ? 1 : 2;
  work.asset("Assets/A.mask", 3,
             fmt::format("--- !u!319 &31900000\nAvatarMask:\n  m_Elements:\n  - m_Path: \n    m_Weight: 0\n"
                         "  - m_Path: {0}Hips\n    m_Weight: 1\n  - m_Path: {0}Hips\n    m_Weight: 0\n  - m_Path: "
                         "Gone\n    m_Weight: 1\n",
                         lone_root ? "" : "Rig/"));
  work.open({reference(31900000, 3), reference(31900000, 4)});
  const MaskWeights mask = work.cast("Assets/Hero.fbx").mask(work.uses[0]).value();
  CHECK(mask.joints == std::vector<double>{0, 1, 0});
  CHECK(mask.curves == std::vector<double>{1});
  CHECK_FALSE(mask.root_motion);
  CHECK_FALSE(work.character->mask(work.uses[1]));
  work.finish();
  CHECK(work.warns("missing-mask", guid(4)));
}

TEST_CASE("a prefab's blend-shape weight is warned of, unless it is 0") {
  Workspace work;
  const int weight = GENERATE(0, 40);
  work.model("Assets/Hero.fbx", 2);
  work.asset("Assets/Variant.prefab", 3,
             instance_of(2, 50, 0, changed(7, "m_BlendShapeWeights.Array.data[0]", fmt::format("value: {}", weight))));
  work.asset("Assets/Unpacked.prefab", 4,
             placed(1, "Top", 0) +
                 fmt::format("--- !u!137 &9\nSkinnedMeshRenderer:\n  m_BlendShapeWeights:\n  - 0\n  - {}\n", weight));
  work.open({});
  work.cast(GENERATE("Assets/Variant.prefab", "Assets/Unpacked.prefab"));
  work.finish();
  CHECK(work.warns("not-honoured", "blend-shape weights") == (weight != 0));
}

TEST_CASE("a character whose .meta is empty is refused") {
  Workspace work;
  work.model("Assets/Hero.fbx", 2);
  work.write("Assets/Hero.fbx.meta", "");
  work.open({});
  CHECK_THROWS_WITH(work.cast("Assets/Hero.fbx"), Catch::Contains("[damaged-import]"));
}

}  // namespace posebake::unity::test
