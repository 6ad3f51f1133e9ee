#pragma once

#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "support/files.h"
#include "support/stage.h"

namespace posebake::test {

// Writes a Godot scene whose poses can be read off. Its clips last a second: `x` loops, `y` plays once and `z` goes to
// and fro. Along its own axis, each puts the bone `weight` at 1 and `clock` and `root` at its time, and turns `turn` by
// 90 degrees. `x` also calls `step` at 0.25 s.
class SceneMaker {
 public:
  struct Placed {
    std::string name, node;
    std::vector<std::string> sources = {};
  };
  struct Arrow {
    std::string from, to, properties = {};
  };

  SceneMaker() {
    std::string clips;
    for (int axis = 0; axis < 3; ++axis) {
      const auto along = [&](double n) {
        return fmt::format("{}, {}, {}", n * (axis == 0), n * (axis == 1), n * (axis == 2));
      };
      std::string text = fmt::format("loop_mode = {}\n", "102"[axis]);
      text += track(0, "position_3d", "weight", fmt::format("0, 1, {}", along(1)));
      text += track(1, "position_3d", "clock", fmt::format("0, 1, 0, 0, 0, 1, 1, {}", along(1)));
      text += track(2, "position_3d", "root", fmt::format("0, 1, 0, 0, 0, 1, 1, {}", along(1)));
      text += track(3, "rotation_3d", "turn", fmt::format("0, 1, {}, 0.70710678", along(0.70710678)));
      if (axis == 0)
        text += R"(tracks/4/type = "method"
tracks/4/path = NodePath(".")
tracks/4/keys = {"times": PackedFloat32Array(0.25), "transitions": PackedFloat32Array(1),
"values": [{"args": [], "method": &"step"}]})";
      clips += fmt::format("{}\"{}\": {}", axis > 0 ? ", " : "", "xyz"[axis], resource("Animation", text));
    }
    library_ = resource("AnimationLibrary", fmt::format("_data = {{{}}}", clips));
  }

  std::string resource(const std::string& type, const std::string& properties) {
    text_ += fmt::format("\n[sub_resource type=\"{}\" id=\"{}\"]\n{}\n", type, ++count_, properties);
    return fmt::format("SubResource(\"{}\")", count_);
  }
  std::string node(const char* kind, const std::string& properties = {}) {
    return resource(fmt::format("AnimationNode{}", kind), properties);
  }
  std::string clip(const char* name, const std::string& properties = {}) {
    return node("Animation", fmt::format("animation = &\"{}\"\n{}", name, properties));
  }

  // The first feeds the output.
  std::string tree(const std::vector<Placed>& nodes) {
    std::string text, links = fmt::format(R"("output", 0, "{}")", nodes[0].name);
    for (const Placed& each : nodes) {
      text += fmt::format("nodes/{}/node = {}\n", each.name, each.node);
      for (size_t port = 0; port < each.sources.size(); ++port)
        links += fmt::format(R"(, "{}", {}, "{}")", each.name, port, each.sources[port]);
    }
    return node("BlendTree", fmt::format("{}node_connections = [{}]", text, links));
  }

  // A node called `n`, on those clips.
  std::string over(const char* kind, const std::string& properties, const std::vector<std::string>& clips) {
    std::vector<Placed> nodes{{"n", node(kind, properties), clips}};
    for (const std::string& name : clips) nodes.push_back({name, clip(name.c_str())});
    return tree(nodes);
  }

  // It starts with the first state.
  std::string machine(const std::vector<Placed>& states, const std::vector<Arrow>& arrows, std::string text = {}) {
    std::string links =
        fmt::format(R"("Start", "{}", {})", states[0].name, node("StateMachineTransition", "advance_mode = 2"));
    for (const Arrow& each : arrows)
      links += fmt::format(R"(, "{}", "{}", {})", each.from, each.to, node("StateMachineTransition", each.properties));
    for (const Placed& each : states) text += fmt::format("\nstates/{}/node = {}", each.name, each.node);
    return node("StateMachine", fmt::format("{}\ntransitions = [{}]", text, links));
  }
  std::string machine(const std::vector<Arrow>& arrows, const std::string& text = {}) {
    return machine({{"x", clip("x")}, {"y", clip("y")}, {"z", clip("z")}}, arrows, text);
  }

  std::string write(const std::string& root, const std::string& settings = {}) const {
    std::string bones;
    for (int bone = 0; const char* name : {"root", "weight", "clock", "turn"})
      bones += fmt::format("bones/{0}/name = \"{1}\"\nbones/{0}/parent = -1\n", bone++, name);
    scratch.write("project.godot", "config_version=5\n");
    return scratch
        .write("scene.tscn", fmt::format(R"([gd_scene format=3]
{}
[node name="Hero" type="Node3D"]

[node name="Skeleton3D" type="Skeleton3D" parent="."]
{}
[node name="Tree" type="AnimationTree" parent="."]
libraries = {{"": {}}}
tree_root = {}
{}
)",
                                         text_, bones, library_, root, settings))
        .string();
  }

  // A second and a half, at 10 frames a second.
  Stage run(const std::string& root, const std::string& timeline = {}, const std::string& settings = {}) const {
    return Stage(fmt::format("include: '{}'", write(root, settings)), fmt::format("duration: 1.5\n{}", timeline));
  }

  Scratch scratch;

 private:
  static std::string track(int index, const char* type, const char* bone, const std::string& keys) {
    return fmt::format(
        "tracks/{0}/type = \"{1}\"\ntracks/{0}/path = NodePath(\"Skeleton3D:{2}\")\n"
        "tracks/{0}/keys = PackedFloat32Array({3})\n",
        index, type, bone, keys);
  }

  std::string text_;
  std::string library_;
  int count_ = 0;
};

// A fade never gives less than 1e-5.
inline bool weighs(const Stage& stage, int frame, const Vec3& weights) {
  const Vec3 got = stage.local(frame, "weight").translation;
  UNSCOPED_INFO(fmt::format("frame {}: {} {} {}", frame, got.x, got.y, got.z));
  return near(got, weights, 1e-4);
}

// Each clip's time, times its weight.
inline bool shows(const Stage& stage, int frame, const Vec3& times) {
  const Vec3 got = stage.clock(frame);
  UNSCOPED_INFO(fmt::format("frame {}: {} {} {}", frame, got.x, got.y, got.z));
  return near(got, times, 1e-4);
}

}  // namespace posebake::test
