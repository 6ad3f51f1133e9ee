#pragma once

#include <map>

#include "support/files.h"
#include "support/stage.h"

namespace posebake::test {

// Writes a small Unity project. Its character has the gauges g0 to g5, `clock` and `arm` under its root.
class ControllerMaker {
 public:
  using Id = int;
  using Keys = std::map<std::string, std::string>;  // Unity's, over those that an object has by default

  enum Type { number = 1, integer = 3, boolean = 4, trigger = 9 };

  static constexpr Id any_state = -1, exit = -2;

  // It starts with a layer "Base".
  ControllerMaker();

  void parameter(const std::string& name, Type type, double fallback = 0);

  // These give a reference. A gauge's clip holds gN.y at 1, and clock.y is its time. `settings` and `more` are lines of
  // its m_AnimationClipSettings and of the clip itself.
  std::string clip(int gauge, double length = 1, bool loops = true, const std::string& settings = "",
                   const std::string& more = "");
  std::string tree(int kind, const std::vector<std::string>& children, const Keys& keys = {});
  std::string mask(const std::vector<std::string>& joints);
  static std::string reference(Id object);

  // Returns its state machine, to which later states go.
  Id layer(const std::string& name, const Keys& keys = {});
  Id machine(const std::string& name, Id parent);

  // A machine's first is its default.
  Id state(const std::string& name, const std::string& motion, const Keys& keys = {}, Id machine = 0);

  // `conditions` are as in "go, !armed, speed > 1". From a machine, it is an Entry transition unless `parent` is given.
  // By default it has no exit time and no duration.
  Id transition(Id from, Id to, const std::string& conditions, const Keys& keys = {}, Id parent = 0);

  void set(Id object, const std::string& key, const std::string& value) { objects_.at(object).keys[key] = value; }

  std::filesystem::path write();
  std::filesystem::path write_overrides(const std::string& original, const std::string& replacement);
  std::filesystem::path skeleton() const { return scratch_ / "Assets/rig.prefab"; }
  const std::filesystem::path& folder() const { return scratch_.folder(); }

  // A graph that includes a controller, by default its own.
  std::string graph(const std::filesystem::path& controller = {});

  // At 10 frames a second.
  Stage run(const std::string& timeline) { return Stage(graph(), timeline); }

  Id base = 0;

 private:
  struct Object {
    int class_id;
    std::string type;
    Keys keys;
  };

  Id add(int class_id, const std::string& type, Keys keys, const Keys& own = {});
  void append(Id object, const std::string& list, const std::string& item);
  std::string asset(const std::string& name, const std::string& text, int id);

  Scratch scratch_;
  std::map<Id, Object> objects_;
  Id controller_ = 0, latest_machine_ = 0;
  int assets_ = 0;
};

// The keys of a transition.
ControllerMaker::Keys timed(std::optional<double> exit_time, double duration, ControllerMaker::Keys more = {});

// A child of a blend tree.
std::string child(const std::string& motion, double x, double y = 0, const std::string& more = "");

// The y of the first gauges.
std::vector<double> weights_at(const Stage& stage, int frame, int count);

}  // namespace posebake::test
