#pragma once

#include <optional>

#include "engines/unity/nodes/operations.h"
#include "graph/load/builder.h"
#include "graph/nodes/blend_space/gradient_bands.h"

namespace posebake::unity {

// What a state plays: nothing, a clip, or blend trees within each other. Nested weights multiply, so it comes to a list
// of weighted clips that share one normalised time.
class Motion {
 public:
  static const Keys keys;

  // It has the index of its clip among the node's.
  struct Leaf {
    const GraphClip& clip;
    std::string label;
    Place place;
    double time_scale;  // negative if it plays backwards
    double cycle_offset;
    KeyedChannels channels;
    std::optional<JointDifference> difference;  // on an additive layer
  };

  // What the parameters make of it on one tick.
  struct Blend {
    std::vector<SampleWeight> leaves;  // with weights above 0; whatever they lack of 1 plays nothing
    double length = 1;                 // seconds
  };

  Motion(const Value& source, NodeLoader& from);

  void weigh(const Values& values, Blend& blend) const;

  bool is_tree() const { return !trees_.empty(); }
  bool has_direct_tree() const { return has_direct_tree_; }

  // Whether its leaves' weights may fall short of 1.
  bool has_gaps() const { return has_gaps_ || has_direct_tree_; }

  // Adds what each leaf needs of the parameters.
  void describe(NodeDescription& out) const;

  std::vector<Leaf> leaves;
  std::vector<Expression> parameters;  // that its trees read, each once

 private:
  enum class Kind { threshold, simple_directional, freeform_directional, freeform_cartesian, direct };

  // With neither a leaf nor a tree, it plays nothing.
  struct Child {
    int leaf = -1;
    int tree = -1;
    double time_scale = 1;
    Point at = {};
    int parameter = -1;  // in a direct tree
  };

  struct Tree {
    Kind kind;
    std::vector<int> axes;  // among the parameters
    bool normalizes = false;
    std::vector<Child> children;
    std::vector<SampleMap::Site> sites;
    std::optional<GradientBands> bands;
  };

  class Loader;

  void weigh_child(const Child& child, double weight, const Values& values, Blend& blend) const;
  std::vector<SampleWeight> weights_in(const Tree& tree, const Values& values) const;
  void describe_child(const Child& child, const std::vector<Requirement>& needs, NodeDescription& out) const;

  Child top_;
  std::vector<Tree> trees_;
  bool has_gaps_ = false;
  bool has_direct_tree_ = false;
};

}  // namespace posebake::unity
