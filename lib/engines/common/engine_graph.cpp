#include "engines/common/engine_graph.h"

namespace posebake {

namespace {

class PlaceholderScene : public Scene {
 public:
  Take take(size_t index, Warnings& /*warnings*/) const override {
    return {takes[index].name, takes[index].duration, std::vector<JointTracks>(skeleton.joints.size())};
  }

  Model model(Warnings& /*warnings*/, Paths& /*files_read*/) const override { return {}; }
};

}  // namespace

std::shared_ptr<const Scene> placeholder_scene(const std::filesystem::path& path, std::vector<TakeInfo> takes) {
  const auto scene = std::make_shared<PlaceholderScene>();
  scene->path = path;
  scene->format = "placeholder";
  scene->skeleton.joints.push_back({"root"});
  scene->takes = std::move(takes);
  return scene;
}

}  // namespace posebake
