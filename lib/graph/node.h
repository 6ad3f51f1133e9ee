#pragma once

#include "base/fields.h"
#include "expression/expression.h"
#include "graph/description.h"
#include "graph/events.h"
#include "graph/playback/graph_clip.h"
#include "graph/report.h"
#include "recipe/recipe.h"

namespace posebake {

class Control;
class NodeLoader;

// How a node is reached on one tick.
struct Visit {
  double dt = 0;
  bool restart = false;  // always so on its first tick
  double weight = 1;     // in the output, before this tick's transitions
  bool heard = true;     // its notifies fire: it has weight, or a fade to it has just begun

  Visit share(double part) const { return {dt, restart, weight * part, heard && part > 0}; }

  // The same, where a node's `pause` stops the clocks of what has no weight.
  Visit share(double part, bool pauses) const { return share(part).held_if(pauses && part == 0); }
  Visit held_if(bool held) const { return {held ? 0 : dt, restart, weight, heard}; }

  // For a source of a crossfade, which is heard from the start of its fade.
  Visit fading(double part) const { return {dt, restart, weight * part, heard}; }
  Visit entering(double part, bool from_start) const { return {0, from_start, weight * part, heard}; }
};

// What a node tells its parent after a tick.
struct Advance {
  Travel step;
  bool takes_root = false;       // a montage has taken the root motion over, so `step` is not blended
  double lead_weight = 0;        // of the heaviest player inside
  double remaining = 0;          // that player's `time_remaining`
  const Node* leader = nullptr;  // that player

  void add(const Advance& child, double weight) {
    if (child.lead_weight * weight > lead_weight) {
      lead_weight = child.lead_weight * weight;
      remaining = child.remaining;
      leader = child.leader;
    }
    if (weight > 0) yield_root_to(child);
    if (!takes_root) step.add(child.step, weight);
  }

  // The same step, with another's heaviest player.
  Advance led_by(const Advance& other) const {
    return {step, takes_root, other.lead_weight, other.remaining, other.leader};
  }

  void yield_root_to(const Advance& other) {
    if (!other.takes_root) return;
    step = other.step;
    takes_root = true;
  }
};

// How far a player is through its clip, from 0 to 1 in the direction that it plays.
struct Phase {
  double share = 1;
  bool loops = false;
};

// A node's definition, which never changes once loaded. What it remembers during a run is kept in the Control.
class Node {
 public:
  struct KeyedExpression {
    std::string key;
    Expression expression;
  };

  virtual ~Node() = default;

  // Moves its clocks on and makes its decisions, whatever its weight.
  virtual Advance advance(Control& control, const Visit& visit) const = 0;

  // Adds the work for its pose. Called at most once a tick, and only if it has weight.
  virtual PoseRef emit(Control& control, Recipe& recipe) const = 0;

  // It will not run on the next tick, or will restart: what it started must end.
  virtual void stop(Control& control) const;

  virtual void report(Control& control, NodeReport& report) const = 0;

  // Says what it is, once it is loaded. `out` has an entry for each child and clip, as a plain part of a blend.
  virtual void describe(NodeDescription& out) const = 0;

  // The names that its events of this type can have.
  virtual std::vector<std::string> event_names(EventType event) const;

  // The weight of a state or a montage, by its index among the names of `state_start` or `montage_start`.
  virtual double part_weight(Control& /*control*/, int /*part*/) const { return 0; }

  // Asked only of the `leader` of an Advance.
  virtual Phase phase(Control& /*control*/) const { return {}; }

  std::string name;  // a node written in place is named by its path: "legs/jumping"
  std::string type;
  Place place;
  int id = 0;           // its index in the graph; a child's is lower than its parent's
  int cache = -1;       // its index among the cached poses that run
  bool cached = false;  // as written
  bool named = false;   // an entry of `nodes`
  bool used = false;    // it leads to the output
  std::vector<std::string> silenced;

  // The names that its reports can have under `weights` and under `numbers`.
  std::vector<std::string> labels;
  std::vector<std::string> readings;

  // All that its keys name, in their order, for tools that treat every type alike.
  std::vector<const Node*> children;
  std::vector<const GraphClip*> clips;
  std::vector<KeyedExpression> expressions;

  NodeDescription about;

  bool is_plain_clip() const { return children.empty() && clips.size() == 1 && labels.empty(); }
};

struct NodeType {
  const char* name;
  const Keys* keys;
  std::unique_ptr<Node> (*load)(NodeLoader& from);

  // "godot.blend2" is what an engine's file is turned into, and no schema or hint offers it.
  bool is_internal() const { return std::string_view(name).find('.') != std::string_view::npos; }
};

template <class Kind>
std::unique_ptr<Node> load_node(NodeLoader& from) {
  return std::make_unique<Kind>(from);
}

// `type`, `cached`, `like` and `silence`.
extern const Keys common_node_keys;

const std::vector<const NodeType*>& node_types();

// For a type that is defined outside this layer. Call it before any graph is loaded.
void add_node_type(const NodeType& type);

}  // namespace posebake
