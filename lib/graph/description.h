#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "expression/expression.h"
#include "recipe/recipe.h"

namespace posebake {

class StateChart;
struct Montage;
struct Reference;
struct SampleLayout;

// A range that an expression must be in. A bool counts as 0 or 1.
struct Requirement {
  static constexpr double open_end = 1e300;

  const Expression* value;
  double least;
  double most;
  double period = 0;  // if it wraps
};

// Something that a node's pose is made from: a child, or a clip that the node plays itself.
struct PoseSource {
  enum class Role {
    blend,  // its weight is its share of the node's pose
    layer,  // it covers the node's earlier children, by its weight times its mask
    add,    // its difference from `reference` is added
  };
  enum class RootShare { weighted, none, takes_over };

  Role role = Role::blend;
  std::string noun;   // "state", "layer" or "montage"; empty if it needs none
  std::string label;  // what it is to its node: "base", "0", a state's name
  Place place;
  RootShare root_motion = RootShare::weighted;
  std::span<const float> mask;  // a mask weight for each joint; empty if all have 1
  Space space = Space::local;
  const Reference* reference = nullptr;
  int part = -1;  // the node's part that is reached when this has weight

  const Expression* weight = nullptr;     // if one expression fades it in
  std::vector<Requirement> to_be_chosen;  // for it to have most of the node's weight, as far as expressions decide

  // Only for a clip.
  bool loops = false;                       // its time runs on from its end to its start
  bool runs = true;                         // by a clock, and is neither held nor scrubbed
  bool on_demand = false;                   // an event starts it, over what the node shows otherwise
  const float* fixed_difference = nullptr;  // what recipes have in its place, if it is added and never moves

  double share_of(int joint) const { return mask.empty() ? 1 : mask[joint]; }

  // These two also take it out of the root motion.
  void make_layer(const Expression& its_weight, std::span<const float> its_mask, Space its_space);
  void make_added(const Reference& from, const Expression* its_weight);
};

// Something of a node that a run may or may not reach, which coverage counts and `explore` looks for.
struct NodePart {
  enum class Kind { state, transition, sample, choice, montage, section };

  Kind kind;
  int index;  // of the transition, or else of the child or the clip
  std::string name;
  Place place;
  int section = -1;  // of that montage
  int within = -1;   // a section's montage, among the parts
};

// A blend space as a picture shows it, whatever rule gives its weights.
struct SpacePlot {
  struct Axis {
    const Expression* value;
    double least = 0;
    double most = 0;
    bool wraps = false;
  };

  struct Site {
    std::array<double, 2> at;  // in the axes' own units
    int label;                 // among the node's; -1 if it has none, as a space within this one has not
  };

  std::vector<Axis> axes;  // none if the node is no blend space
  std::vector<Site> sites;
  std::vector<std::array<int, 3>> triangles;
  std::vector<std::array<int, 2>> edges;

  // Adds an axis that spans the sites.
  void add_axis(const Expression& value);
};

// What a node is. Tools ask this, and never which type it has. Pointers are into the node.
struct NodeDescription {
  std::vector<PoseSource> children;  // for each of Node::children
  std::vector<PoseSource> clips;     // for each of Node::clips
  std::vector<NodePart> parts;

  // A promise that neither its operations nor its fixed poses move a translation, a scale or a curve that rests in all
  // its sources. A bake skips the channels that no clip moves only if every node gives it.
  bool keeps_still_channels = false;

  // Its state follows from its visits' `dt` and `restart` alone, and with no weight it does nothing that shows.
  bool is_self_contained = false;

  bool aims = false;       // it points the body or a socket somewhere
  bool fades = false;      // its reports have `fades`
  std::string state_noun;  // what its reports' `state` names: "state" or "montage"; empty if nothing

  // How to soften a jump in its weights.
  std::string pop_remedy =
      "give the change a `duration` or a `blend_in`, or smooth the value that steps with interp_to";

  // Where its clips have none of our keys to set, as an engine's have not.
  struct ClipRemedies {
    const char* seam;      // for a loop that jumps
    const char* settings;  // where a clip is trimmed
  };
  static constexpr ClipRemedies of_imported_clips{
      "if it travels, make that root motion; else turn its loop off, or end it in the pose that it starts in",
      "the import settings"};
  const ClipRemedies* clip_remedies = nullptr;

  // What is wrong with it as it was written, for `check` to report under each one's code.
  std::vector<Diagnostic> faults;

  // The structures that decide its weights, where it has them.
  const StateChart* chart = nullptr;
  const SampleLayout* space = nullptr;
  const std::vector<Montage>* montages = nullptr;

  SpacePlot plot;

  // Makes a child a part.
  void add_choice(size_t child);

  // Labels the children 0, 1, 2, ... and makes each a part that is chosen while `index` is near its number.
  void choose_by_index(const Expression& index, double below, double above);
};

}  // namespace posebake
