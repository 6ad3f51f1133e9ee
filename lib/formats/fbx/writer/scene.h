#pragma once

#include <deque>
#include <map>

#include "formats/fbx/writer/records.h"
#include "formats/fbx/writer/writer.h"
#include "formats/gltf/plain_material.h"
#include "formats/scene/export.h"
#include "math/euler.h"
#include "reduction/key_reduction.h"

// What the parts of write_fbx share.
namespace posebake::fbx {

struct OutObject {
  int64_t id = 0;  // 0 is the scene's root
  OutRecord* record = nullptr;

  template <class... Values>
  OutRecord& add(std::string_view name, const Values&... values) const {
    return record->add(name, values...);
  }
};

// An object's property that a named curve drives, and the property's value when the curve is 1.
struct CurveTarget {
  OutObject object;
  std::string property;
  double factor = 1;
};

inline std::span<const Mesh> meshes_of(const Export& what) {
  return what.model ? std::span(what.model->meshes) : std::span<const Mesh>();
}

class OutScene {
 public:
  OutScene(const Export& source, std::span<const Recording> all_takes);

  // `label` is the class that the file shows beside the name: "Model", "SubDeformer".
  OutObject add_object(std::string_view type, std::string_view label, std::string_view name, std::string_view subtype);
  void connect(const OutObject& source, const OutObject& target, std::string_view property = {});
  void write(OutputFile& out);

  static int64_t ticks_of(const Recording& take, int64_t frame);

  // A joint's local transform, and a model-space matrix, in the file's units and axes.
  Transform in_file_space(int joint, Transform local) const;
  Affine in_file_space(const Affine& model) const;

  // What `in_file_space` turns a joint by; null for one that has a parent.
  const Quat* turn_of(int joint) const { return what.skeleton.joints[joint].parent < 0 ? &to_file_up_ : nullptr; }

  const Export& what;  // with the first take
  std::span<const Recording> takes;
  ExportReport report;
  std::vector<OutObject> joints;
  std::vector<bool> is_bone;  // the other joints are nulls
  std::vector<std::vector<CurveTarget>> curve_targets;
  std::deque<Reduction> reductions;  // the records read these as they are written

 private:
  void add_header();
  void add_settings();

  Quat to_file_up_;
  OutRecord root_;
  OutRecord *definitions_, *objects_, *connections_;
  std::map<std::string, int32_t, std::less<>> counts_;
  int64_t last_id_ = 1'000'000;
};

// A joint's rotations as angles that change smoothly, in the order that stays furthest from gimbal lock.
struct EulerKeys {
  int32_t order = 0;  // the file's RotationOrder
  Samples angles{3};
};

// For each take. They share one order, which belongs to the joint.
std::vector<EulerKeys> euler_keys(const OutScene& scene, int joint);

// Sets `joints` and `is_bone`. The nodes get their properties once the blend shapes and rotation orders are known.
void add_joint_nodes(OutScene& scene);
void fill_joint_nodes(OutScene& scene, const std::vector<EulerKeys>& rotations);

// Adds the meshes and the bind pose. Blend shapes are entered in `curve_targets`.
void add_meshes(OutScene& scene);

// Adds each material, and its image, when it is first asked for. -1 is a plain white one.
class OutMaterials {
 public:
  explicit OutMaterials(OutScene& scene);

  OutObject material(int index);

  // Programs sample a texture with the first UV set and no transform, whatever the file says. So the material's set
  // changes places with the first, and has the transform applied.
  std::array<double, 2> uv(const Primitive& primitive, size_t set, size_t vertex) const;

  // Of what the materials that were asked for have lost.
  void warn() const;

 private:
  OutObject texture(int image);

  OutScene& scene_;
  std::vector<PlainMaterial> plain_;
  std::map<int, OutObject> materials_, textures_;
};

// What the takes' keys fill in the file, if none is dropped.
uint64_t key_bytes(std::span<const Recording> takes);

// The keys are read from the arguments when the scene is written.
void add_take(OutScene& scene, const Recording& recording, const std::vector<EulerKeys>& rotations);

}  // namespace posebake::fbx
