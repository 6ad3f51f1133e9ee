#include "engines/unity/controller/machine.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/limits.h"
#include "engines/unity/controller/names.h"

namespace posebake::unity {
namespace {

constexpr int64_t machine_class = 1107, state_class = 1102, timed_transition_class = 1101,
                  plain_transition_class = 1109;

class Flattener {
 public:
  Flattener(Machine& out, Project& project, Parameters& parameters)
      : out_(out), project_(project), parameters_(parameters) {}

  void flatten(const Object& top) {
    gather(top, -1, "", 0);
    if (out_.places.empty()) return;
    name_states();
    const bool has_start = !top["m_EntryTransitions"].items().empty();
    if (has_start) out_.places.push_back({names_.claim("(start)"), top["m_EntryTransitions"].place()});
    out_.states = static_cast<int>(out_.places.size());
    for (size_t box = 0; box < boxes_.size(); ++box)
      add_list((*boxes_[box].object)["m_AnyStateTransitions"], Machine::any_state, static_cast<int>(box));
    for (size_t state = 0; state < box_of_state_.size(); ++state)
      add_list((*out_.places[state].state)["m_Transitions"], static_cast<int>(state), box_of_state_[state]);
    out_.entry = has_start ? out_.states - 1 : boxes_[0].default_state;
    if (has_start) out_.edges.push_back({out_.entry, entry_of(0), top["m_EntryTransitions"].place()});
    // Filling one conduit may call for more.
    for (size_t next = 0; next < conduits_.size(); ++next) fill(conduits_[next], out_.states + static_cast<int>(next));
  }

 private:
  // One state machine of Unity's.
  struct Box {
    const Object* object;
    int parent;
    std::string path;  // "Combat.", or nothing for the layer's own
    int first_state;
    int default_state = -1;  // if it has no state, however deep
    int entry = -1, exit = -1;
    Property onward = {};  // its parent's transitions from it
  };

  struct Conduit {
    int box;
    bool is_exit;
  };

  const Object* follow(const Property& reference, int64_t class_id) {
    const Object* object = project_.follow(reference);
    return object != nullptr && object->class_id == class_id ? object : nullptr;
  }

  void gather(const Object& machine, int parent, const std::string& path, int depth) {
    const auto box = static_cast<int>(boxes_.size());
    if (!box_of_.emplace(&machine, box).second) return;
    if (depth > limits::nesting)
      machine.fail(fmt::format("state machines are nested deeper than the limit of {}", limits::nesting),
                   "flatten them");
    boxes_.push_back({&machine, parent, path, static_cast<int>(out_.places.size())});
    out_.owners.push_back(&machine);
    for (const Property& child : machine["m_ChildStates"].items()) {
      const Object* state = follow(child["m_State"], state_class);
      if (state == nullptr || !state_of_.emplace(state, static_cast<int>(out_.places.size())).second) continue;
      out_.places.push_back({state->name(), (*state)["m_Name"].place(), state});
      out_.owners.push_back(state);
      box_of_state_.push_back(box);
    }
    for (const Property& child : machine["m_ChildStateMachines"].items()) {
      if (const Object* inner = follow(child["m_StateMachine"], machine_class))
        gather(*inner, box, fmt::format("{}{}.", path, inner->name()), depth + 1);
    }
    note_onward_transitions(machine);
    const auto chosen = state_of_.find(project_.follow(machine["m_DefaultState"]));
    const bool has_states = boxes_[box].first_state < static_cast<int>(out_.places.size());
    boxes_[box].default_state = chosen != state_of_.end() ? chosen->second : has_states ? boxes_[box].first_state : -1;
  }

  // A list of {first, second}, which Unity 5 writes as a map whose keys are all `data`.
  void note_onward_transitions(const Object& machine) {
    for (const Property& pair : machine["m_StateMachineTransitions"].items()) {
      const auto inner = box_of_.find(project_.follow(pair["first"]));
      if (inner != box_of_.end()) boxes_[inner->second].onward = pair["second"];
    }
  }

  // A state goes by its own name unless another has it too.
  void name_states() {
    std::map<std::string, int> uses;
    for (const Machine::Node& state : out_.places) ++uses[state.name];
    for (size_t index = 0; index < out_.places.size(); ++index) {
      std::string& name = out_.places[index].name;
      if (uses[name] > 1) name.insert(0, boxes_[box_of_state_[index]].path);
      name = names_.claim(name.empty() ? "(unnamed)" : name);
    }
  }

  int conduit_of(int box, bool is_exit) {
    int& place = is_exit ? boxes_[box].exit : boxes_[box].entry;
    if (place >= 0) return place;
    place = static_cast<int>(out_.places.size());
    conduits_.push_back({box, is_exit});
    out_.places.push_back({names_.claim(fmt::format("{}{}", boxes_[box].path, is_exit ? "Exit" : "Entry")),
                           (*boxes_[box].object)["m_Name"].place()});
    return place;
  }
  int entry_of(int box) { return conduit_of(box, false); }

  // `box` is the machine that it is drawn in. Returns -1 if it leads nowhere.
  int target_of(const Object& transition, int box) {
    if (transition["m_IsExit"].flag()) return conduit_of(box, true);
    if (const auto state = state_of_.find(project_.follow(transition["m_DstState"])); state != state_of_.end())
      return state->second;
    const auto machine = box_of_.find(project_.follow(transition["m_DstStateMachine"]));
    return machine == box_of_.end() || boxes_[machine->second].default_state < 0 ? -1 : entry_of(machine->second);
  }

  void ignore(const Object& transition, std::string message, std::string remedy) {
    out_.faults.push_back({"ignored-transition", transition.place(), std::move(message), std::move(remedy)});
  }

  void add_list(const Property& list, int from, int box) {
    std::vector<const Object*> siblings;
    bool has_solo = false;
    for (const Property& item : list.items()) {
      const Object* transition = project_.follow(item);
      if (transition == nullptr) continue;
      if (transition->class_id != timed_transition_class && transition->class_id != plain_transition_class) continue;
      siblings.push_back(transition);
      has_solo = has_solo || ((*transition)["m_Solo"].flag() && !(*transition)["m_Mute"].flag());
    }
    for (const Object* transition : siblings) {
      const bool is_muted = (*transition)["m_Mute"].flag(), is_outshone = has_solo && !(*transition)["m_Solo"].flag();
      add(*transition, from, box, is_muted ? "it is muted" : is_outshone ? "another transition is solo" : nullptr);
    }
  }

  void add(const Object& transition, int from, int box, const char* why_off) {
    Machine::Edge edge{.from = from, .to = -1, .place = transition.place(), .written = &transition, .why_off = why_off};
    for (const Property& item : transition["m_Conditions"].items())
      edge.conditions.push_back(parameters_.condition(item));
    const bool from_conduit = from >= out_.states;
    if (from_conduit && !edge.is_live()) return;
    edge.to = target_of(transition, box);
    if (edge.to < 0) {
      return ignore(
          transition,
          fmt::format("a transition from {} leads to no state", from < 0 ? "Any State" : out_.places[from].name),
          "remove it, or give its destination a state");
    }
    if (!from_conduit && transition["m_HasExitTime"].flag()) edge.exit_time = transition["m_ExitTime"].number();
    edge.to_self = from == Machine::any_state && transition["m_CanTransitionToSelf"].flag(true);
    if (edge.is_live() && !from_conduit && !edge.exit_time && edge.conditions.empty()) {
      edge.why_off = "it has neither a condition nor an exit time";
      ignore(transition, fmt::format("Unity ignores {}: {}", out_.name_of(edge), edge.why_off),
             "add a condition, or tick Has Exit Time");
    }
    out_.edges.push_back(std::move(edge));
  }

  // By value, since the list may grow.
  void fill(Conduit conduit, int place) {
    const int parent = boxes_[conduit.box].parent;
    const size_t first = out_.edges.size();
    const Property entries = (*boxes_[conduit.box].object)["m_EntryTransitions"], onward = boxes_[conduit.box].onward;
    if (!conduit.is_exit) add_list(entries, place, conduit.box);
    if (conduit.is_exit && parent >= 0 && onward) add_list(onward, place, parent);
    std::vector<Conditions> choices;
    choices.reserve(out_.edges.size() - first);
    for (size_t edge = first; edge < out_.edges.size(); ++edge) choices.push_back(out_.edges[edge].conditions);
    if (parameters_.cover_everything(choices)) return;
    const bool reenters = conduit.is_exit && parent < 0 && !entries.items().empty();
    const int to = reenters ? entry_of(0) : boxes_[conduit.is_exit && parent >= 0 ? parent : conduit.box].default_state;
    out_.edges.push_back({place, to, out_.places[place].place});
  }

  Machine& out_;
  Project& project_;
  Parameters& parameters_;
  UniqueNames names_;
  std::vector<Box> boxes_;
  std::vector<Conduit> conduits_;
  std::vector<int> box_of_state_;
  std::map<const Object*, int> box_of_, state_of_;
};

void write_timing(const Object& transition, MapWriter& out) {
  const Property interruption = transition["m_InterruptionSource"];
  out.number("duration", std::max(transition["m_TransitionDuration"].number(), 0.0));
  if (!transition["m_HasFixedDuration"].flag()) out.flag("fixed_duration", false);
  if (const double offset = transition["m_TransitionOffset"].number(); offset != 0) out.number("offset", offset);
  if (interruption.integer() != 0) out.add("interruption", number_value(interruption.number(), interruption.place()));
  if (!transition["m_OrderedInterruption"].flag(true)) out.flag("ordered", false);
}

}  // namespace

Machine::Machine(const Object& top, Project& project, Parameters& parameters) {
  Flattener(*this, project, parameters).flatten(top);
}

std::string Machine::name_of(const Edge& edge) const {
  return fmt::format("{} -> {}", edge.from == any_state ? "Any State" : places[edge.from].name, places[edge.to].name);
}

void Machine::write(const Parameters& parameters, MapWriter& layer) const {
  std::vector<Value> conduits, transitions;
  conduits.reserve(places.size() - states);
  for (const Node& conduit : std::span(places).subspan(states))
    conduits.push_back(Value::scalar(conduit.name, conduit.place));
  transitions.reserve(edges.size());
  for (const Edge& edge : edges) {
    MapWriter out(edge.place);
    out.number("from", edge.from).number("to", edge.to);
    if (!edge.conditions.empty())
      out.add("when", Value::scalar(parameters.text_of(edge.conditions), (*edge.written)["m_Conditions"].place()));
    if (edge.exit_time) out.number("exit_time", *edge.exit_time);
    if (edge.to_self) out.flag("to_self", true);
    if (!edge.is_live()) out.text("off", edge.why_off);
    if (edge.written == nullptr) out.flag("implied", true);
    if (edge.written != nullptr && edge.from < states) write_timing(*edge.written, out);
    transitions.push_back(out.value());
  }
  layer.list("conduits", std::move(conduits)).list("transitions", std::move(transitions));
  layer.number("entry", entry).flag("entry_is_start", places[entry].state == nullptr);
}

}  // namespace posebake::unity
