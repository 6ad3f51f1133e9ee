#include "maker.h"

#include <fmt/core.h>

#include "base/text.h"
#include "text/wording.h"

namespace posebake::test {
namespace {

constexpr const char* unity_header = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n";

std::string flow_map(ControllerMaker::Keys keys, const ControllerMaker::Keys& own) {
  for (const auto& [key, value] : own) keys[key] = value;
  std::string text;
  for (const auto& [key, value] : keys) text += fmt::format("{}{}: {}", text.empty() ? "" : ", ", key, value);
  return fmt::format("{{{}}}", text);
}

std::string condition_of(std::string_view written) {
  const std::vector<std::string_view> words = split(trimmed(written), ' ');
  const bool negated = words[0].starts_with('!');
  const std::map<std::string_view, int> modes{{">", 3}, {"<", 4}, {"==", 6}, {"!=", 7}};
  return fmt::format("{{m_ConditionMode: {}, m_ConditionEvent: {}, m_EventTreshold: {}}}",
                     words.size() > 1 ? modes.at(words[1])
                     : negated        ? 2
                                      : 1,
                     words[0].substr(negated ? 1 : 0), words.size() > 1 ? words[2] : "0");
}

// The y of a joint, along a straight line.
std::string rising(const std::string& joint, double from, double slope, double length) {
  const auto key = [&](double time) {
    return fmt::format(
        "      - {{time: {0}, value: {{x: 0, y: {1}, z: 0}}, inSlope: {{x: 0, y: {2}, z: 0}}, outSlope: "
        "{{x: 0, y: {2}, z: 0}}}}\n",
        time, from + slope * time, slope);
  };
  return fmt::format("  - path: {}\n    curve:\n      m_Curve:\n{}{}", joint, key(0), length > 0 ? key(length) : "");
}

}  // namespace

ControllerMaker::ControllerMaker() {
  std::filesystem::create_directories(scratch_ / "Assets");
  std::string prefab;
  int id = 0;
  for (const char* name : {"rig", "g0", "g1", "g2", "g3", "g4", "g5", "clock", "arm"}) {
    id += 2;
    prefab += fmt::format(
        "--- !u!1 &{0}\nGameObject:\n  m_Name: {1}\n--- !u!4 &{2}\nTransform:\n  m_GameObject: {{fileID: "
        "{0}}}\n  m_Father: {{fileID: {3}}}\n",
        id, name, id + 1, id == 2 ? 0 : 3);
  }
  asset("rig.prefab", prefab, 0);
  controller_ = add(91, "AnimatorController", {{"m_Name", "hero"}});
  base = layer("Base");
}

std::string ControllerMaker::asset(const std::string& name, const std::string& text, int id) {
  const std::string guid = fmt::format("{:032x}", 0xa00 + ++assets_);
  scratch_.write(fmt::format("Assets/{}", name), unity_header + text);
  scratch_.write(fmt::format("Assets/{}.meta", name), fmt::format("fileFormatVersion: 2\nguid: {}\n", guid));
  return fmt::format("{{fileID: {}, guid: {}, type: 2}}", id, guid);
}

ControllerMaker::Id ControllerMaker::add(int class_id, const std::string& type, Keys keys, const Keys& own) {
  for (const auto& [key, value] : own) keys[key] = value;
  const Id id = static_cast<Id>(objects_.size()) + 1;
  objects_[id] = {class_id, type, std::move(keys)};
  return id;
}

void ControllerMaker::append(Id object, const std::string& list, const std::string& item) {
  objects_.at(object).keys[list] += fmt::format("\n  - {}", item);
}

std::string ControllerMaker::reference(Id object) { return fmt::format("{{fileID: {}}}", object); }

void ControllerMaker::parameter(const std::string& name, Type type, double fallback) {
  append(controller_, "m_AnimatorParameters",
         fmt::format("{{m_Name: {0}, m_Type: {1}, m_DefaultFloat: {2}, m_DefaultInt: {2}, m_DefaultBool: {2}}}", name,
                     static_cast<int>(type), fallback));
}

std::string ControllerMaker::clip(int gauge, double length, bool loops, const std::string& settings,
                                  const std::string& more) {
  return asset(fmt::format("clip{}.anim", assets_),
               fmt::format("--- !u!74 &7400000\nAnimationClip:\n  m_Name: p{}\n  m_PositionCurves:\n{}{}  "
                           "m_AnimationClipSettings:\n    m_StopTime: {}\n    m_LoopTime: {:d}\n{}{}",
                           gauge, rising(fmt::format("g{}", gauge), 1, 0, length), rising("clock", 0, 1, length),
                           length, loops, settings, more),
               7400000);
}

std::string ControllerMaker::tree(int kind, const std::vector<std::string>& children, const Keys& keys) {
  const Id id =
      add(206, "BlendTree",
          {{"m_BlendType", std::to_string(kind)}, {"m_BlendParameter", "x"}, {"m_BlendParameterY", "y"}}, keys);
  for (const std::string& each : children) append(id, "m_Childs", each);
  return reference(id);
}

std::string ControllerMaker::mask(const std::vector<std::string>& joints) {
  std::string text = "--- !u!319 &31900000\nAvatarMask:\n  m_Elements:\n";
  for (const std::string& joint : joints) text += fmt::format("  - {{m_Path: {}, m_Weight: 1}}\n", joint);
  return asset(fmt::format("mask{}.mask", assets_), text, 31900000);
}

ControllerMaker::Id ControllerMaker::layer(const std::string& name, const Keys& keys) {
  latest_machine_ = add(1107, "AnimatorStateMachine", {{"m_Name", name}});
  append(controller_, "m_AnimatorLayers",
         flow_map({{"m_Name", name},
                   {"m_StateMachine", reference(latest_machine_)},
                   {"m_DefaultWeight", base == 0 ? "0" : "1"}},
                  keys));
  return latest_machine_;
}

ControllerMaker::Id ControllerMaker::machine(const std::string& name, Id parent) {
  const Id id = add(1107, "AnimatorStateMachine", {{"m_Name", name}});
  append(parent, "m_ChildStateMachines", fmt::format("{{m_StateMachine: {}}}", reference(id)));
  return id;
}

ControllerMaker::Id ControllerMaker::state(const std::string& name, const std::string& motion, const Keys& keys,
                                           Id machine) {
  const Id id =
      add(1102, "AnimatorState", {{"m_Name", name}, {"m_Motion", motion.empty() ? reference(0) : motion}}, keys);
  const Id owner = machine == 0 ? latest_machine_ : machine;
  append(owner, "m_ChildStates", fmt::format("{{m_State: {}}}", reference(id)));
  objects_.at(owner).keys.emplace("m_DefaultState", reference(id));
  return id;
}

ControllerMaker::Id ControllerMaker::transition(Id from, Id to, const std::string& conditions, const Keys& keys,
                                                Id parent) {
  const auto is_machine = [&](Id id) { return id > 0 && objects_.at(id).class_id == 1107; };
  const Id id = add(is_machine(from) ? 1109 : 1101, "AnimatorStateTransition",
                    {{to == exit       ? "m_IsExit"
                      : is_machine(to) ? "m_DstStateMachine"
                                       : "m_DstState",
                      to == exit ? "1" : reference(to)},
                     {"m_HasFixedDuration", "1"},
                     {"m_CanTransitionToSelf", "0"}},
                    keys);
  for (const std::string_view each : split(conditions, ',')) {
    if (!each.empty()) append(id, "m_Conditions", condition_of(each));
  }
  if (parent != 0) {
    append(parent, "m_StateMachineTransitions",
           fmt::format("{{first: {}, second: [{}]}}", reference(from), reference(id)));
  } else {
    append(from == any_state ? latest_machine_ : from,
           from == any_state  ? "m_AnyStateTransitions"
           : is_machine(from) ? "m_EntryTransitions"
                              : "m_Transitions",
           reference(id));
  }
  return id;
}

std::filesystem::path ControllerMaker::write() {
  std::string text = unity_header;
  for (const auto& [id, object] : objects_) {
    text += fmt::format("--- !u!{} &{}\n{}:\n", object.class_id, id, object.type);
    for (const auto& [key, value] : object.keys) text += fmt::format("  {}: {}\n", key, value);
  }
  scratch_.write("Assets/hero.controller.meta", fmt::format("fileFormatVersion: 2\nguid: {:032x}\n", 0xc));
  return scratch_.write("Assets/hero.controller", text);
}

std::filesystem::path ControllerMaker::write_overrides(const std::string& original, const std::string& replacement) {
  write();
  asset(
      "hero.overrideController",
      fmt::format(
          "--- !u!221 &22100000\nAnimatorOverrideController:\n  m_Controller: {{fileID: {}, guid: {:032x}, type: 2}}\n"
          "  m_Clips:\n  - m_OriginalClip: {}\n    m_OverrideClip: {}\n",
          controller_, 0xc, original, replacement),
      0);
  return scratch_ / "Assets/hero.overrideController";
}

std::string ControllerMaker::graph(const std::filesystem::path& controller) {
  return fmt::format("include: {}\nskeleton: {}\n", yaml_scalar((controller.empty() ? write() : controller).string()),
                     yaml_scalar(skeleton().string()));
}

ControllerMaker::Keys timed(std::optional<double> exit_time, double duration, ControllerMaker::Keys more) {
  more["m_HasExitTime"] = exit_time ? "1" : "0";
  more["m_ExitTime"] = fmt::format("{}", exit_time.value_or(0.75));
  more["m_TransitionDuration"] = fmt::format("{}", duration);
  return more;
}

std::string child(const std::string& motion, double x, double y, const std::string& more) {
  return fmt::format("{{m_Motion: {0}, m_Threshold: {1}, m_Position: {{x: {1}, y: {2}}}{3}{4}}}", motion, x, y,
                     more.empty() ? "" : ", ", more);
}

std::vector<double> weights_at(const Stage& stage, int frame, int count) {
  std::vector<double> weights;
  weights.reserve(count);
  for (int gauge = 0; gauge < count; ++gauge)
    weights.push_back(stage.local(frame, fmt::format("g{}", gauge).c_str()).translation.y);
  return weights;
}

}  // namespace posebake::test
