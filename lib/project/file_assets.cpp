#include "project/file_assets.h"

#include <tuple>

#include "formats/scene/anatomy_hints.h"
#include "formats/scene/source_space.h"
#include "rig/loop_closing.h"

namespace posebake {
namespace {

class SceneTakes : public TakeFile {
 public:
  explicit SceneTakes(std::shared_ptr<const Scene> scene)
      : scene_(std::move(scene)), hints_(anatomy_hints_of(*scene_)) {}

  const Skeleton& skeleton() const override { return scene_->skeleton; }
  std::vector<Entry> takes() const override { return take_entries(*scene_); }

  double frame_length(size_t take) const override {
    if (const double rate = scene_->takes[take].frame_rate; rate > 0) return 1 / rate;
    Warnings said_when_bound;
    return key_spacing(scene_->take(take, said_when_bound));
  }

  Take take(size_t index, Corrections& corrections, Warnings& warnings) const override {
    corrections = scene_->take_corrections(index);
    corrections.insert(scene_->skeleton_corrections.begin(), scene_->skeleton_corrections.end());
    return scene_->take(index, warnings);
  }

  HumanoidHints anatomy_hints() const override { return hints_; }

 private:
  std::shared_ptr<const Scene> scene_;
  HumanoidHints hints_;
};

SourceSpace space_of(const Value& source) {
  const Value *units = source.find("units"), *up = source.find("up");
  return read_source_space(units != nullptr ? *units : Value(), up != nullptr ? *up : Value());
}

}  // namespace

std::vector<std::shared_ptr<const TakeFile>> FileAssets::open(std::span<const Value> sources) {
  std::vector<SceneFile> wanted;
  wanted.reserve(sources.size());
  for (const Value& source : sources)
    wanted.push_back(outline_.file_of(source, wanted.empty() ? nullptr : wanted.data(), importing_));
  outline_.prefetch(wanted, importing_);

  const std::shared_ptr<const Scene> stated_skeleton = outline_.scene(wanted[0], importing_);
  const SourceSpace skeleton_space = space_of(sources[0]);
  std::map<std::tuple<const Scene*, std::optional<double>, std::optional<SourceUp>>, std::shared_ptr<const TakeFile>>
      opened;
  std::vector<std::shared_ptr<const TakeFile>> files;
  std::shared_ptr<const Scene> skeleton;
  for (size_t i = 0; i < sources.size(); ++i) {
    const std::shared_ptr<const Scene> stated = outline_.scene(wanted[i], importing_);
    SourceSpace space = space_of(sources[i]);
    // What is said of the skeleton's file holds for its takes too.
    if (stated == stated_skeleton && !space.metres_per_unit) space.metres_per_unit = skeleton_space.metres_per_unit;
    if (stated == stated_skeleton && !space.up) space.up = skeleton_space.up;
    std::shared_ptr<const TakeFile>& file = opened[{stated.get(), space.metres_per_unit, space.up}];
    if (!file) {
      const std::shared_ptr<const Scene> scene = in_source_space(stated, space);
      file = std::make_shared<SceneTakes>(scene);
      warnings_.insert(warnings_.end(), scene->import_warnings.begin(), scene->import_warnings.end());
      if (i == 0) skeleton = scene;
    }
    files.push_back(file);
  }
  skeleton_ = skeleton;
  return files;
}

}  // namespace posebake
