#include "engines/unity/files/root_scale.h"

namespace posebake::unity {
namespace {

class RootScaledScene final : public Scene {
 public:
  explicit RootScaledScene(std::shared_ptr<const Scene> folded) : Scene(*folded), folded_(std::move(folded)) {
    folded_scales.clear();
    for (int index = 0; index < skeleton.size(); ++index) {
      Joint& joint = skeleton.joints[index];
      const auto own = folded_->folded_scales.find(index);
      scales_.push_back(joint.parent >= 0                     ? scales_[joint.parent]
                        : own == folded_->folded_scales.end() ? 1
                                                              : own->second);
      if (joint.parent < 0) joint.rest.scale = joint.rest.scale * scales_[index];
      if (joint.parent >= 0) joint.rest.translation = joint.rest.translation / scales_[index];
    }
  }

  Take take(size_t index, Warnings& warnings) const override {
    Take take = folded_->take(index, warnings);
    for (int joint = 0; joint < skeleton.size(); ++joint) {
      const bool is_root = skeleton.joints[joint].parent < 0;
      for (float& number : (is_root ? take.joints[joint].scale : take.joints[joint].translation).values)
        number = static_cast<float>(is_root ? number * scales_[joint] : number / scales_[joint]);
    }
    return take;
  }

  Model model(Warnings& warnings, std::vector<std::filesystem::path>& files_read) const override {
    Model model = folded_->model(warnings, files_read);
    const auto shrink = [&](int joint) { return to_affine({{}, {}, Vec3{1, 1, 1} / scales_[joint]}); };
    for (Mesh& mesh : model.meshes) {
      for (Bone& bone : mesh.bones) bone.inverse_bind = shrink(bone.joint) * bone.inverse_bind;
      if (mesh.bones.empty() && mesh.joint >= 0) mesh.offset = shrink(mesh.joint) * mesh.offset;
    }
    return model;
  }

 private:
  std::shared_ptr<const Scene> folded_;
  std::vector<double> scales_;  // of each joint's root
};

}  // namespace

std::shared_ptr<const Scene> with_root_scales(const std::shared_ptr<const Scene>& scene) {
  return scene->folded_scales.empty() ? scene : std::make_shared<RootScaledScene>(scene);
}

}  // namespace posebake::unity
