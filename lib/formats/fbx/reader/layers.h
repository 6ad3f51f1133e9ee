#pragma once

#include <unordered_map>

#include "formats/fbx/reader/keys.h"
#include "formats/fbx/reader/nodes.h"

// A take is a stack of layers, and each layer has curves for some properties.
namespace posebake::fbx {

struct Moment {
  double time;
  Side side = Side::on;
};

// One layer's curves for a property. A component with no curve holds its default.
struct LayerCurves {
  size_t layer = 0;
  Vec3 defaults;
  std::array<StoredCurve*, 3> curves{};

  Vec3 at(const Moment& moment) const;
};

struct AnimatedProperty {
  enum class Kind { plain, rotation, scale };

  Kind kind = Kind::plain;
  Vec3 rest;
  std::vector<LayerCurves> layers;  // from the bottom up
  bool constant = true;             // it is sure to have one value throughout the take

  bool keyed() const;
};

// Where layers blend whole rotations in another order than XYZ, the result depends on how the angles are read.
struct LayeredRotation {
  Vec3 angles;
  bool corrected = false;  // it is not what reading them in the node's order gives, as 1.0 did
  bool unsettled = false;  // no file that we know shows which reading is right
};

// Whether an AnimationCurveNode has a curve with keys.
bool is_keyed(const Object& curve_node);

// What an AnimationCurveNode gives the components that have no curve.
Vec3 defaults_of(const Object& curve_node, const Vec3& fallback);

// The layers of one take. Curves are decoded as properties are asked for.
class LayerStack {
 public:
  LayerStack(const Document& document, const Settings& settings, const Object& stack, Warnings& warnings);

  AnimatedProperty find(PropertyName property, const Vec3& rest, AnimatedProperty::Kind kind);

  // Of the properties found so far, and of the layers' weights. Both ends and the result are in the file's time.
  std::vector<Jump> jumps(double start, double end);

  // Throws the Error that names the limit if the take has more than that many keys.
  void check_keys(double keys) const;

  void move_to(const Moment& moment);

  // At the moment moved to.
  Vec3 value(const AnimatedProperty& property) const { return blended(property, {xyz_order, xyz_order}); }
  LayeredRotation rotation(const AnimatedProperty& property, const EulerOrder& order) const;

 private:
  // The order in which each kind of layer reads angles as a whole rotation.
  struct Reading {
    EulerOrder additive, blend;
    bool nearest_angles = false;  // of all that give the result, those nearest to a blend angle by angle
  };

  struct Layer {
    enum class Mode { additive, replace, blend };

    Mode mode = Mode::additive;
    bool whole_rotations = true;  // as quaternions, not angle by angle
    bool multiplies_scale = true;
    LayerCurves percent;
    double weight = 1;  // at the current moment

    Vec3 over(const Vec3& below, const Vec3& own, AnimatedProperty::Kind kind, const Reading& reading) const;
  };

  struct CurveNode {
    std::pair<size_t, std::string_view> target;  // the object's index, and its property
    size_t layer;
    const Object* object;
  };

  Vec3 blended(const AnimatedProperty& property, const Reading& reading) const;
  void add_layer(const Object& object);
  LayerCurves read_curves(size_t layer, const Object& curve_node, const Vec3& fallback, const CurveName& what);

  const Document& document_;
  CurveReader curve_reader_;
  const Object& stack_;
  Warnings& warnings_;
  std::vector<Layer> layers_;
  std::vector<CurveNode> curve_nodes_;              // by what they animate, and then in the layers' order
  std::unordered_map<size_t, StoredCurve> curves_;  // by the object's index
  bool from_maya_ = false;
  double keys_ = 0;
  Moment moment_{0};
};

}  // namespace posebake::fbx
