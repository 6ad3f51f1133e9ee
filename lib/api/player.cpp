#include <algorithm>

#include "api/internals.h"

namespace posebake::v1 {

struct PlayerOptions::Data {
  Value tick_rate;
  Carry carry = Carry::root_motion;
};

struct Report::Data {
  const posebake::Graph* graph;
  TickReport tick = {};

  // nullptr if the node did not run.
  const NodeReport* of(const std::string& node) const { return tick.find(node_called(node)); }

  const Node& node_called(const std::string& name) const {
    if (const Node* node = graph->find_node(name)) return *node;
    std::vector<std::string> names;
    names.reserve(graph->nodes.size());
    for (const std::unique_ptr<Node>& node : graph->nodes) names.push_back(node->name);
    refuse("node", name, names);
  }

  [[noreturn]] static void refuse(const std::string& noun, const std::string& name,
                                  const std::vector<std::string>& names) {
    throw posebake::Error(Place::of_file("Report"), fmt::format("no {} \"{}\"", noun, shortened(name)),
                          suggestion(name, names, noun + 's'));
  }
};

struct Player::Data {
  // All that a copy takes over.
  struct State {
    std::shared_ptr<const LoadedGraph> loaded;
    posebake::Player player;
    Carry carry;
    Rows pose;
    Rows pose_before;
    bool is_spent = false;
  };

  explicit Data(State from) : state(std::move(from)), reported{state.loaded->graph.get()} {
    if (state.player.tick() >= 0 && !state.is_spent) show();
  }

  void show() {
    shown.index = state.player.tick();
    shown.time = state.player.control().values.slots[Values::time_slot];
    shown.show_pose(reported.graph->rig.layout, state.pose.data());
    shown.show_events(state.player.events());
    state.player.report(reported.tick);
  }

  void set(const std::string& name, const Value& value) {
    const InputPart target = find_input(argument_of("Player::set", name), reported.graph->program.inputs());
    // A timeline checks a value, and wraps an angle.
    Timeline held;
    set_input(held, target, value);
    for (const Trigger& request : held.triggers) state.player.set_part(*target.input, 0, request.firings[0].value);
    for (const Curve& curve : held.curves) {
      size_t key = 0;
      state.player.set_part(*target.input, curve.slot - target.input->slot, curve.at(0, key));
    }
  }

  void check_usable(bool needs_step) const {
    if (state.is_spent)
      throw posebake::Error(Place::of_file("Player"), "its last step failed", "go on from a copy that was made before");
    if (needs_step && state.player.tick() < 0)
      throw posebake::Error(Place::of_file("Player"), "it has not made a step yet", "call step() first");
  }

  State state;
  Frame::Data shown;
  Report::Data reported;
  const Frame frame{&shown};
  const Report report{&reported};
};

double Report::value(const std::string& name) const {
  return as_library_call([&] {
    std::vector<std::string> names;
    std::vector<int> slots;
    const auto add = [&](const std::string& whole, Type type, int slot) {
      const std::vector<std::string> parts = component_names(type);
      for (int i = 0; i < slots_of(type); ++i) {
        names.push_back(parts.empty() ? whole : whole + '.' + parts[i]);
        slots.push_back(slot + i);
      }
    };
    for (const Input& input : data_->graph->program.inputs()) add(input.name, input.type(), input.slot);
    for (const Variable& each : data_->graph->program.variables()) add(each.name, each.expression.type(), each.slot);
    const auto found = std::find(names.begin(), names.end(), name);
    if (found == names.end()) Data::refuse("value", name, names);
    return data_->tick.values[slots[found - names.begin()]];
  });
}

double Report::weight(const std::string& node) const {
  return as_library_call([&] {
    const NodeReport* report = data_->of(node);
    return report != nullptr ? report->weight : 0;
  });
}

double Report::weight(const std::string& node, const std::string& part) const {
  return as_library_call([&] {
    const std::vector<std::string>& labels = data_->node_called(node).labels;
    if (std::count(labels.begin(), labels.end(), part) == 0) Data::refuse("part", part, labels);
    const NodeReport* report = data_->of(node);
    for (size_t i = 0; report != nullptr && i < report->weights.size(); ++i) {
      if (report->weights[i].name == part) return report->weights[i].value;
    }
    return 0.0;
  });
}

std::string_view Report::state(const std::string& node) const {
  return as_library_call([&] {
    const NodeReport* report = data_->of(node);
    return report != nullptr ? report->state : std::string_view();
  });
}

PlayerOptions& PlayerOptions::tick_rate(double ticks, double seconds) {
  edit(data_).tick_rate = rate_of("PlayerOptions::tick_rate", ticks, seconds);
  return *this;
}

PlayerOptions& PlayerOptions::in_place(bool on) {
  edit(data_).carry = on ? Carry::nothing : Carry::root_motion;
  return *this;
}

Player::Player(const Graph& graph, const PlayerOptions& options) {
  data_ = as_library_call([&] {
    const PlayerOptions::Data how = copy_of(options.data_);
    const posebake::Graph& own = *graph.data_->loaded->graph;
    const FrameRate rate = how.tick_rate.is_null() ? FrameRate{} : read_frame_rate(how.tick_rate);
    return std::make_unique<Data>(Data::State{graph.data_->loaded,
                                              posebake::Player(own, rate, nullptr, {.poses = true}), how.carry,
                                              own.rig.rest, identity_pose(own.rig.layout)});
  });
}

Player::Player(const Player& other) { *this = other; }

Player& Player::operator=(const Player& other) {
  if (this != &other) data_ = as_library_call([&] { return std::make_unique<Data>(other.data_->state); });
  return *this;
}

Player::~Player() = default;

Player& Player::set(const std::string& input, double value) {
  as_library_call([&] { data_->set(input, argument_of("Player::set", value)); });
  return *this;
}

Player& Player::set(const std::string& input, double x, double y, double z) {
  as_library_call([&] { data_->set(input, triple_of("Player::set", x, y, z)); });
  return *this;
}

Player& Player::request(const std::string& input, const std::string& option) {
  as_library_call([&] { data_->set(input, argument_of("Player::request", option)); });
  return *this;
}

const Frame& Player::step() {
  as_library_call([&] {
    data_->check_usable(false);
    Data::State& state = data_->state;
    state.is_spent = true;
    state.player.step();
    state.player.pose(state.carry, state.pose.data());
    available_kernels().front().follow_signs(state.loaded->graph->rig.layout, state.pose_before.data(),
                                             state.pose.data());
    state.pose_before = state.pose;
    data_->show();
    state.is_spent = false;
  });
  return data_->frame;
}

const Frame& Player::frame() const {
  as_library_call([&] { data_->check_usable(true); });
  return data_->frame;
}

const Report& Player::report() const {
  as_library_call([&] { data_->check_usable(true); });
  return data_->report;
}

}  // namespace posebake::v1
