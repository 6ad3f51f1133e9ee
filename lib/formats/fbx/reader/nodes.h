#pragma once

#include <array>

#include "formats/fbx/reader/settings.h"
#include "math/euler.h"

// FBX's nodes, and how their many properties become one translation, rotation and scale each.
namespace posebake::fbx {

// The properties that place a node. Any of them may be animated.
struct NodeValues {
  enum Index {
    translation,
    order,
    rotation,
    scale,
    pre_rotation,
    post_rotation,
    rotation_offset,
    rotation_pivot,
    scale_offset,
    scale_pivot,
    count
  };
  static constexpr std::array<std::string_view, count> names{
      "Lcl Translation", "RotationOrder",  "Lcl Rotation",  "Lcl Scaling",   "PreRotation",
      "PostRotation",    "RotationOffset", "RotationPivot", "ScalingOffset", "ScalingPivot"};

  std::array<Vec3, count> values;
};

// In the order of the file's InheritType.
enum class Inherit {
  scale_by_axis,  // RrSs: the parent's scale acts along the child's own axes
  matrix,         // RSrs: plain matrix products
  no_scale,       // Rrs: Maya's segment scale compensation
};

// Bounds that an authoring tool may clamp a translation, rotation or scale to.
struct Limit {
  int property = 0;  // a NodeValues::Index
  int axis = 0;
  double sign = 1;  // -1 for a lower bound
  double bound = 0;

  // By more than keys that were baked against the limit would.
  bool passed_by(const NodeValues& values) const {
    return sign * (values.values[property][axis] - bound) > (property == NodeValues::rotation ? 0.05 : 1e-3);
  }
};

// The turns before and after a node's own.
struct FixedTurns {
  Quat pre, inverse_post;
};

struct Node {
  const Object* object = nullptr;
  int parent = -1;
  NodeValues rest;
  FixedTurns rest_turns;  // kept, since they are seldom animated
  std::vector<Limit> limits;
  Inherit inherit = Inherit::matrix;
  bool rotation_active = true;  // if not, the order is XYZ and there is no pre- or post-rotation

  // Neither the node nor a template states RotationActive. It is then off, though 1.0 took it to be on.
  bool activity_unstated = false;

  // Blender writes metres into a centimetre file by scaling the top nodes by 100. That scale is taken out of the top
  // node and put into the size of a unit below it, which leaves the same skeleton as Blender's glTF export has.
  double unit_scale = 1;

  EulerOrder order(const NodeValues& values) const;
  Transform local(const NodeValues& values) const;

  // Whether 1.0 turned the node otherwise.
  bool corrected(const NodeValues& values) const;
};

// Equal but for rounding.
bool same_turn(const Quat& a, const Quat& b);

// Whether every number is finite as a float.
bool fits_floats(const Transform& transform);

// Every Model of the file, each after its parent. Throws Error if they form a cycle or one is not finite.
std::vector<Node> read_nodes(const Document& document, const Settings& settings);

// An object's property, or the one that is connected to it and gives it its value.
struct PropertyName {
  const Object* object;
  std::string_view name;
};
PropertyName driver_of(const PropertyName& driven);

// Turns nodes' values into a plain hierarchy in metres and +Y up. Where a node does not inherit by matrix products, its
// true local matrix may be sheared. Its transform then leaves the shear out, and its children's make up for that, so
// every node's position and rotation are exact.
class Hierarchy {
 public:
  Hierarchy(const std::vector<Node>& nodes, const Settings& settings);

  // `local` is the Node's. Its ancestors must have been placed as they are now.
  Transform place(int node, const Transform& local);

  // What the node's last transform left out: true model matrix = ours * left_out. In converted axes.
  Affine left_out(int node) const;

  // How far that is from the identity.
  double shear(int node) const;

  // From the file's coordinates inside a node to ours.
  Affine to_metres(int node) const;

 private:
  struct Placed {
    Vec3 scale{1, 1, 1};      // the last factor of the node's true model matrix
    Vec3 inherited{1, 1, 1};  // the part of it that came from ancestors
    Affine left_out;
    bool exact = true;           // `left_out` is the identity
    bool unrecoverable = false;  // it should undo a scale of zero
  };

  Transform plain(const Node& node, const Transform& local, Placed& placed) const;

  const std::vector<Node>& nodes_;
  const Settings& settings_;
  std::vector<Placed> placed_;
};

}  // namespace posebake::fbx
