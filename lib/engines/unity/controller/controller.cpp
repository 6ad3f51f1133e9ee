#include "engines/unity/controller/controller.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "base/limits.h"
#include "engines/unity/controller/motions.h"
#include "engines/unity/controller/names.h"
#include "engines/unity/controller/traps.h"
#include "engines/unity/controller/unhonoured.h"
#include "expression/tokens.h"
#include "platform/file_system.h"

namespace posebake::unity {
namespace {

constexpr int64_t controller_class = 91, overrides_class = 221;

// The override controllers from the file's own down, and last the controller that they all change.
std::vector<const Object*> controller_chain(Project& project) {
  const AssetFile& file = project.main_file();
  const Object* own = file.first_of_class(overrides_class);
  if (own == nullptr) own = file.first_of_class(controller_class);
  if (own == nullptr)
    throw Error(file.place(), "this file has no Animator Controller", "name a .controller or an .overrideController");
  std::vector<const Object*> chain{own};
  while (chain.back()->class_id == overrides_class) {
    const Property base = (*chain.back())["m_Controller"];
    if (base.reference().is_null())
      base.fail("this override controller has no controller", "choose one in the Inspector");
    const Object* next = project.follow(base);
    if (next == nullptr) throw Error(project.not_found(base, bad_input_code, "the controller that this one overrides"));
    if ((next->class_id != controller_class && next->class_id != overrides_class) ||
        std::count(chain.begin(), chain.end(), next) > 0)
      base.fail("this does not lead to an Animator Controller", "choose one in the Inspector");
    chain.push_back(next);
  }
  return chain;
}

Value faults_value(const Warnings& faults, const Place& place) {
  std::vector<Value> items;
  items.reserve(faults.size());
  for (const Diagnostic& fault : faults) {
    MapWriter item(fault.place);
    item.text("code", std::string(fault.code)).text("message", fault.message).text("remedy", fault.remedy);
    items.push_back(item.value());
  }
  return Value::list(std::move(items), place);
}

class ControllerReader {
 public:
  explicit ControllerReader(const EngineRequest& request)
      : request_(request),
        project_(request),
        chain_(controller_chain(project_)),
        controller_(*chain_.back()),
        parameters_(controller_),
        clips_(project_),
        motions_(project_, clips_, parameters_),
        unhonoured_(project_, parameters_),
        inputs_(controller_.place()),
        nodes_(controller_.place()) {}

  EngineGraph read() {
    for (const Object* overrides : std::span(chain_).first(chain_.size() - 1)) motions_.add_overrides(*overrides);
    read_layers();
    Character character(project_, clips_, request_.skeleton);
    parameters_.declare(inputs_);
    for (const Parameter& parameter : parameters_.all()) input_names_.claim(parameter.name);
    node_names_.claim("rest");
    for (const AnimationClip& clip : clips_.all()) node_names_.claim(clip.name);
    std::vector<Value> stack;
    for (const Layer& layer : layers_) {
      const std::optional<Value> weight =
          &layer == &layers_.front() ? std::nullopt : std::optional(declare_weight(layer));
      if (layer.index >= 0) stack.push_back(write_layer(layer, weight, character));
    }
    MapWriter animator(controller_.place());
    animator.text("type", "unity.animator").list("layers", std::move(stack));
    animator.add("faults", faults_value(parameters_.faults(), controller_.place()));
    const std::string output = node_names_.claim("animator");
    nodes_.define(output, animator.value());

    EngineGraph graph;
    MapWriter document(project_.main_file().place());
    graph.document =
        document.add("inputs", inputs_.value()).add("nodes", nodes_.value()).text("output", output).value();
    graph.warnings = motions_.dead();
    unhonoured_.add_to(graph.warnings);
    character.add_to(graph);
    for (Diagnostic& each : graph.missing) {
      if (each.code == "missing-clip" && !is_in_a_project()) each.code = "missing-file";
    }
    return graph;
  }

 private:
  struct State {
    MapWriter keys;
    MotionTree motion;
  };

  struct Layer {
    Property written;
    std::string name;
    const Layer* source = nullptr;  // if it is synced
    Machine* machine = nullptr;     // its own or its source's
    int index = -1;                 // among those that have states
    std::vector<State> states = {};
  };

  void read_layers() {
    UniqueNames names;
    for (const Property& written : controller_["m_AnimatorLayers"].items()) {
      const std::string name = written["m_Name"].text();
      layers_.push_back({written, names.claim(name.empty() ? "(unnamed)" : name)});
      unhonoured_.look_at(written);
    }
    std::vector<Machine*> machines;
    for (Layer& layer : layers_) {
      const Property reference = layer.written["m_StateMachine"];
      if (layer.written["m_SyncedLayerIndex"].integer(-1) >= 0 || reference.reference().is_null()) continue;
      const Object* top = project_.follow(reference);
      if (top == nullptr) throw Error(project_.not_found(reference, bad_input_code, "this layer's state machine"));
      Machine& machine = machines_.emplace_back(*top, project_, parameters_);
      unhonoured_.look_at(machine);
      if (machine.states > 0) machines.push_back(layer.machine = &machine);
      // Layers may share a machine, so a small file can hold any number.
      if ((size_ += machine.edges.size() + machine.places.size()) > 10 * size_t{limits::graph_nodes})
        reference.fail(fmt::format("the controller has more than the limit of {} states and transitions",
                                   10 * limits::graph_nodes),
                       "split it");
    }
    int next_index = 0;
    for (Layer& layer : layers_) {
      layer.source = source_of(layer);
      if (layer.source != nullptr) layer.machine = layer.source->machine;
      if (layer.machine == nullptr) continue;
      layer.index = next_index++;
      read_states(layer);
    }
    find_traps(machines, parameters_);
  }

  const Layer* source_of(const Layer& layer) const {
    const Layer* source = &layer;
    for (size_t steps = 0;; ++steps) {
      const Property written = source->written["m_SyncedLayerIndex"];
      const int64_t index = written.integer(-1);
      if (index < 0) return steps == 0 ? nullptr : source;
      if (index >= std::ssize(layers_) || steps == layers_.size())
        written.fail("this layer is synced to no layer that has a state machine", "choose its Source Layer again");
      source = &layers_[index];
    }
  }

  void read_states(Layer& layer) {
    std::map<const Object*, Property> own_motions;
    for (const Property& pair : layer.written["m_Motions"].items())
      own_motions.emplace(project_.follow(pair["m_State"]), pair["m_Motion"]);
    layer.states.reserve(layer.machine->states);
    for (const Machine::Node& node : std::span(layer.machine->places).first(layer.machine->states)) {
      State& state = layer.states.emplace_back(State{MapWriter(node.place), {MapWriter(node.place)}});
      state.keys.text("type", "unity.state");
      if (node.state == nullptr) continue;
      const Object& written = *node.state;
      // A synced layer has the positions of its source's states.
      if (layer.source == nullptr) write_clock(written, state.keys);
      if (!written["m_WriteDefaultValues"].flag(true)) state.keys.flag("write_defaults", false);
      const bool mirrored = written["m_Mirror"].flag() && !written["m_MirrorParameterActive"].flag();
      if (layer.source == nullptr) {
        state.motion = motions_.read(written["m_Motion"], node.name, mirrored);
      } else if (const auto own = own_motions.find(node.state); own != own_motions.end()) {
        state.motion = motions_.read(own->second, node.name, mirrored);
      }
    }
  }

  void write_clock(const Object& state, MapWriter& keys) {
    keys.add("speed", number_value(state["m_Speed"].number(1), state["m_Speed"].place()));
    if (state["m_SpeedParameterActive"].flag()) keys.add("rate", parameters_.number(state["m_SpeedParameter"]));
    if (state["m_TimeParameterActive"].flag()) keys.add("time", parameters_.number(state["m_TimeParameter"]));
    if (state["m_CycleOffsetParameterActive"].flag()) {
      keys.add("cycle_offset", parameters_.number(state["m_CycleOffsetParameter"]));
    } else if (const double offset = state["m_CycleOffset"].number(); offset != 0) {
      keys.number("cycle_offset", offset);
    }
  }

  // Returns the expression that reads it.
  Value declare_weight(const Layer& layer) {
    const Property weight = layer.written["m_DefaultWeight"];
    const std::string name = quoted_name(input_names_.claim(layer.name + "/weight"));
    inputs_.define(name, MapWriter(weight.place()).text("type", "float").number("default", weight.number()).value());
    return Value::scalar(name, weight.place());
  }

  // Defines its nodes, and returns its entry among the animator's layers.
  Value write_layer(const Layer& layer, const std::optional<Value>& weight, Character& character) {
    const Place place = layer.written["m_Name"].place();
    const bool is_additive = weight && layer.written["m_BlendingMode"].integer() == 1;
    const std::string name = node_names_.claim(node_names_.has(layer.name) ? layer.name + " layer" : layer.name);
    std::vector<Value> states;
    states.reserve(layer.states.size());
    for (const State& state : layer.states) {
      const Machine::Node& own = layer.machine->places[states.size()];
      const Value pose =
          MapWriter(state.keys).add("motion", state.motion.value(is_additive ? &character : nullptr)).value();
      states.push_back(MapWriter(own.place).text("name", own.name).add("pose", pose).value());
    }
    MapWriter node(place), entry(place);
    node.text("type", layer.source != nullptr ? "unity.synced_layer" : "unity.layer").list("states", std::move(states));
    entry.text("name", layer.name).text("pose", name).flag("additive", is_additive);
    if (layer.source != nullptr) {
      entry.number("synced_to", layer.source->index).flag("timing", layer.written["m_SyncedLayerAffectsTiming"].flag());
    } else {
      layer.machine->write(parameters_, node);
      // Its remedy is a node of ours, to be pasted into a graph.
      node.add("faults", faults_value(layer.machine->faults, place)).text("silence", "states-for-a-continuum");
    }
    nodes_.define(name, node.value());
    if (weight) entry.add("weight", *weight);
    write_mask(layer.written["m_Mask"], character, entry);
    return entry.value();
  }

  static void write_mask(const Property& reference, Character& character, MapWriter& entry) {
    const std::optional<MaskWeights> mask = character.mask(reference);
    if (!mask) return;
    const Skeleton& skeleton = character.skeleton();
    MapWriter joints(reference.place()), curves(reference.place());
    for (size_t joint = 0; joint < mask->joints.size(); ++joint)
      joints.number(skeleton.joints[joint].name, mask->joints[joint]);
    for (size_t curve = 0; curve < mask->curves.size(); ++curve)
      curves.number(skeleton.curves[curve].name, mask->curves[curve]);
    entry.add("mask", joints.value()).add("curves", curves.value()).flag("root_motion", mask->root_motion);
  }

  // A controller that was copied out of its project has lost all its clips, which is no fault of its own.
  bool is_in_a_project() const {
    const std::filesystem::path path = absolute_path(request_.file);
    return !request_.search_paths.empty() || std::find(path.begin(), path.end(), "Assets") != path.end();
  }

  const EngineRequest& request_;
  Project project_;
  std::vector<const Object*> chain_;
  const Object& controller_;
  Parameters parameters_;
  Clips clips_;
  Motions motions_;
  Unhonoured unhonoured_;
  std::deque<Machine> machines_;
  std::vector<Layer> layers_;
  size_t size_ = 0;
  UniqueNames input_names_, node_names_;
  MapWriter inputs_, nodes_;
};

}  // namespace

EngineGraph read_controller(const EngineRequest& request) {
  if (!request.part.empty()) {
    throw Error(Place::of_file(request.file.string()), fmt::format("a controller has no part \"{}\"", request.part),
                "leave out the #; to run one layer or state alone, name it with --output");
  }
  return ControllerReader(request).read();
}

}  // namespace posebake::unity
