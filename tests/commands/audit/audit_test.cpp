#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "commands/audit/limits.h"
#include "commands/audit/spool.h"
#include "formats/gltf/writer/writer.h"
#include "formats/import.h"
#include "math/facing.h"
#include "support/mannequin_project.h"
#include "text/xml.h"

namespace posebake::test {
namespace {

using Json = nlohmann::json;
using Pose = std::vector<Transform>;
using Change = std::function<void(int frame, Pose& pose)>;

const Scene& mannequin() {
  static const std::shared_ptr<const Scene> scene = import_scene(source_path("examples/mannequin.glb"));
  return *scene;
}

int joint(const char* name) { return mannequin().skeleton.find_joint(name); }

// One of the mannequin's sound takes, to plant a fault in.
struct Delivered {
  std::string take;
  Change change = {};
  int frames_cut = 0;
  double fps = 30;
  Skeleton skeleton = mannequin().skeleton;
};

struct Drop : Scratch {
  void deliver(const std::string& file, const Delivered& clip, const std::string& name = "Take 001") const {
    Warnings warnings;
    const auto& takes = mannequin().takes;
    const Take take = mannequin().take(std::ranges::find(takes, clip.take, &TakeInfo::name) - takes.begin(), warnings);
    Recording recording{name, {clip.fps, 1}, {clip.fps, 1}};
    recording.frames = std::lround(take.duration * clip.fps) + 1 - clip.frames_cut;
    recording.joints.resize(take.joints.size());
    const auto add = [](Samples& samples, std::initializer_list<double> parts) {
      samples.values.insert(samples.values.end(), parts.begin(), parts.end());
    };
    for (int frame = 0; frame < recording.frames; ++frame) {
      Pose pose = take.pose_at(frame / clip.fps, mannequin().skeleton);
      if (clip.change) clip.change(frame, pose);
      for (size_t i = 0; i < pose.size(); ++i) {
        const auto& [t, q, s] = pose[i];
        add(recording.joints[i].translation, {t.x, t.y, t.z});
        add(recording.joints[i].rotation, {q.x, q.y, q.z, q.w});
        add(recording.joints[i].scale, {s.x, s.y, s.z});
      }
    }
    OutputFile out(folder() / "drop" / file);
    write_glb_takes(Skeleton{clip.skeleton.joints}, {&recording, 1}, nullptr, {}, out);
    out.commit();
  }

  Finished run(std::vector<std::string> options) const {
    options.insert(options.begin(), {"audit", "drop"});
    return run_posebake(folder(), options);
  }

  Json audit(std::vector<std::string> options = {}) const {
    options.emplace_back("--json");
    return Json::parse(run(options).out);
  }
};

// "walk.glb: pop", for each warning.
std::set<std::string> warnings_in(const Json& audit) {
  std::set<std::string> found;
  for (const Json& finding : audit["findings"]) {
    if (finding["severity"] == "note") continue;
    found.insert(
        fmt::format("{}: {}", finding["file"].get<std::string>().substr(5), finding["code"].get<std::string>()));
  }
  return found;
}

Change turning(const char* name, double degrees, int first, int last) {
  return [=](int frame, Pose& pose) {
    Quat& rotation = pose[joint(name)].rotation;
    if (frame >= first && frame <= last) rotation = rotation * axis_angle({1, 0, 0}, degrees);
  };
}

Change travelling(double factor) {
  return [=](int, Pose& pose) { pose[joint("root")].translation = pose[joint("root")].translation * factor; };
}

}  // namespace

TEST_CASE("sound clips raise nothing") {
  const std::string file = source_path("examples/mannequin.glb").string();
  const Finished done = run_posebake(source_path("."), {"audit", file, "--skeleton", file, "--json"});
  CHECK(Json::parse(done.out)["findings"] == Json::array());
  CHECK(done.status == 0);
}

TEST_CASE("each kind of fault that is planted in a sound clip is found, and nothing else") {
  Skeleton renamed = mannequin().skeleton, large = renamed;
  renamed.joints[joint("hand_l")].name = "claw";
  for (Joint& each : large.joints) each.rest.translation = each.rest.translation * 100;
  const auto in_centimetres = [](int, Pose& pose) {
    for (Transform& local : pose) local.translation = local.translation * 100;
  };
  const auto wandering_head = [](int frame, Pose& pose) { turning("head", frame / 6.0, 0, 99)(frame, pose); };
  const Drop drop;
  drop.deliver("a.glb", {"strafe_left"});
  drop.deliver("again.glb", {"strafe_left"});
  drop.deliver("cut.glb", {"run", {}, 2});
  drop.deliver("idle.glb", {"idle", wandering_head});
  drop.deliver("fast.glb", {"walk", travelling(1.5)});
  drop.deliver("slow.glb", {"walk", travelling(0.6)});
  drop.deliver("idle_adrift.glb",
               {"idle", [](int frame, Pose& pose) { pose[joint("root")].translation.x = frame * 0.005; }});
  drop.deliver("sunk.glb", {"walk", [](int, Pose& pose) { pose[joint("root")].translation.y -= 0.05; }});
  drop.deliver("spike.glb", {"walk", turning("upper_arm_l", 40, 12, 12)});
  drop.deliver("step.glb", {"reload", turning("neck", 30, 20, 99)});
  drop.deliver("jolt.glb",
               {"walk", [](int frame, Pose& pose) { pose[joint("hips")].translation.y += frame == 7 ? 0.15 : 0; }});
  drop.deliver("twist.glb", {"walk", turning("forearm_r", 170, 5, 9)});
  drop.deliver("grown.glb", {"walk", [](int, Pose& pose) { pose[joint("head")].scale = {1.1, 1.1, 1.1}; }});
  drop.deliver("film.glb", {"walk", {}, 0, 24});
  drop.deliver("clawed.glb", {"walk_back", {}, 0, 30, renamed});
  drop.deliver("large.glb", {"strafe_right", in_centimetres, 0, 30, large});
  const Json audit = drop.audit({"--fps", "30", "--skeleton", source_path("examples/mannequin.glb").string()});
  CHECK(warnings_in(audit) ==
        std::set<std::string>{"again.glb: duplicate-clip", "cut.glb: loop-seam", "idle.glb: loop-seam",
                              "fast.glb: foot-slide", "slow.glb: foot-slide", "idle_adrift.glb: foot-slide",
                              "sunk.glb: below-floor", "spike.glb: pop", "step.glb: pop", "jolt.glb: pop",
                              "twist.glb: flip", "grown.glb: scale-keys", "film.glb: frame-rate",
                              "clawed.glb: missing-joint", "clawed.glb: extra-joint", "large.glb: wrong-size"});
  for (const Json& clip : audit["clips"]) {
    if (clip["file"] == "drop/spike.glb") CHECK(clip["worst_frame"] == 12);
    if (clip["file"] == "drop/idle.glb") CHECK(clip["seam"]["degrees"] == Approx(10).margin(0.01));
    if (clip["file"] == "drop/sunk.glb") CHECK(clip["below_floor_millimetres"] == Approx(50).margin(1));
    if (clip["file"] == "drop/idle_adrift.glb") CHECK(clip["slide"] == Approx(0.15).margin(0.002));
  }
}

TEST_CASE("a gait in place has the speed, the direction and the contacts that it has when it travels") {
  const auto [take, direction] =
      GENERATE(table<const char*, double>({{"walk", 0}, {"run", 0}, {"walk_back", 180}, {"strafe_left", -90}}));
  const Drop drop;
  drop.deliver("1.glb", {take});
  drop.deliver("2.glb", {take, travelling(0)});
  const Json clips = drop.audit()["clips"];
  CHECK(clips[1]["in_place"] == true);
  CHECK(clips[1]["speed"] == Approx(clips[0]["speed"].get<double>()).epsilon(0.02));
  CHECK(math::normalize_angle(clips[1]["direction"].get<double>() - direction) == Approx(0).margin(1));
  CHECK(clips[1]["contacts"] == clips[0]["contacts"]);
  CHECK(!clips[1]["contacts"]["foot_l"].empty());
}

TEST_CASE("a loop that lacks only its last frame is a note, until a limit says otherwise") {
  const Drop drop;
  drop.deliver("run.glb", {"run", {}, 1});
  const Finished lenient = drop.run({});
  CHECK(lenient.status == 0);
  CHECK(says(lenient.out, "close_loop"));
  CHECK(drop.run({"--strict"}).status == 1);
  drop.write("limits.yaml", "seam_millimetres: 5\nfps: 30\n");
  CHECK(drop.run({"--limits", "limits.yaml"}).status == 1);
  CHECK(drop.run({"--limits", "limits.yaml", "--limit", "seam_millimetres=900", "--limit", "seam_degrees=90"}).status ==
        0);
  CHECK(drop.run({"--limits", "limits.yaml", "--limit", "one_shots=r*"}).status == 0);
  CHECK(drop.run({"--limits", "limits.yaml", "--silence", "loop-seam"}).status == 0);
  drop.write("limits.yaml", "fps: 30\nseam_milimetres: 5\n");
  CHECK(says(drop.run({"--limits", "limits.yaml"}).err, "limits.yaml:2:1: error"));
  CHECK(drop.run({"--take", "walk"}).status == 2);
}

TEST_CASE("every form has every clip and finding, whatever the names and the threads") {
  const std::string name = "<a> & \"b\", {c}";
  const Drop drop;
  drop.deliver("a.glb", {"walk", travelling(2)}, name);
  drop.write("drop/broken.fbx", "not an FBX");
  drop.deliver("c.glb", {"idle"});
  const Finished done = drop.run({"--sarif", "--csv", "a.csv", "--junit", "a.xml"});
  CHECK(done.status == 2);
  CHECK(says(done.err, "drop/broken.fbx: error"));

  const Json log = Json::parse(done.out), &run = log["runs"][0];
  CHECK(log.contains("$schema"));
  REQUIRE(run["results"].size() == 2);
  CHECK(run["results"][1]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "drop/broken.fbx");
  for (const Json& rule : run["tool"]["driver"]["rules"])
    CHECK((rule.contains("fullDescription") && rule.contains("help")));

  const XmlFile junit("a.xml", contents(drop / "a.xml"), 8);
  const pugi::xml_node suite = junit.root().child("testsuites").child("testsuite");
  for (const auto& [count, wanted] : {std::pair("tests", 3), std::pair("failures", 1), std::pair("errors", 1)})
    CHECK(suite.attribute(count).as_int() == wanted);
  CHECK(suite.child("testcase").attribute("name").value() == "drop/a.glb#" + name);
  CHECK(says(contents(drop / "a.csv"), R"("<a> & ""b"", {c}")"));
  CHECK(drop.run({"--threads", "1"}).out == drop.run({"--threads", "4"}).out);
  CHECK(says(drop.run({"--csv", "drop/c.glb"}).err, "c.glb: error"));
}

TEST_CASE("a spool gives back more text than it holds in memory") {
  audit::Spool spool;
  std::string given, poured;
  for (int line = 0; line < 700; ++line) {
    const std::string text = fmt::format("{:1000}\n", line);
    spool.add(text);
    given += text;
  }
  spool.pour([&](std::string_view text) { poured += text; });
  CHECK((poured == given));
}

TEST_CASE("the manual has every code and limit of an audit") {
  const std::string page = contents(source_path("docs/audit.md"));
  for (const FindingKind& kind : audit::kinds()) CHECK(page.find(fmt::format("| `{}` |", kind.code)) != page.npos);
  for (const Key& key : audit::limit_keys.own) CHECK(page.find(fmt::format("`{}`", key.name)) != page.npos);
}

TEST_CASE("a glob that fits no take is a finding, though others do") {
  const Drop drop;
  drop.deliver("a.glb", {"idle"}, "idle");
  drop.deliver("b.glb", {"walk"}, "walk");
  CHECK(drop.run({"--take", "idle", "--limit", "loops=[walk, a.glb]"}).status == 0);
  CHECK(drop.run({"--take", "idle", "--take", "wlak", "--junit", "a.xml"}).status == 1);
  CHECK(says(contents(drop / "a.xml"), "[unmatched-glob]"));
  drop.write("limits.yaml", "loops:\n  - idle\n  - wlak*\n");
  const Finished done = drop.run({"--limits", "limits.yaml"});
  CHECK(done.status == 1);
  CHECK(says(done.out, "limits.yaml:3:5: warning: the name \"wlak*\""));
  CHECK(drop.run({"--limits", "limits.yaml", "--silence", "unmatched-glob"}).status == 0);
}

TEST_CASE("a run that stops before any clip leaves a JUnit report that fails") {
  const Drop drop;
  drop.deliver("a.glb", {"idle"});
  REQUIRE(drop.run({"--junit", "a.xml"}).status == 0);
  const char* mistake = GENERATE("--take=none", "--limits=gone.yaml", "--skeleton=gone.fbx", "--threads=many");
  CHECK(drop.run({"--junit", "a.xml", mistake}).status == 2);
  CHECK(says(contents(drop / "a.xml"), "errors=\"1\""));
}

TEST_CASE("a half turn that stands for two scales passing through zero is no flip") {
  const bool scale_passes_zero = GENERATE(false, true);
  const Drop drop;
  drop.deliver("a.glb", {"walk", [&](int frame, Pose& pose) {
                           const double scale = scale_passes_zero ? std::abs(frame - 14.5) / 15 : 1 + frame / 100.0;
                           pose[joint("hand_l")].scale = {1, scale, scale};
                           turning("hand_l", 180, 15, 99)(frame, pose);
                         }});
  CHECK(warnings_in(drop.audit()).contains("a.glb: flip") == !scale_passes_zero);
}

}  // namespace posebake::test
