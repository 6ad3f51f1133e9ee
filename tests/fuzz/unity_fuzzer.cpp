// The bytes are one of Unity's text assets, which serves as the prefab, the clips and the masks of a character. They
// must give sound takes, or be refused with an Error.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <random>

#include "engines/unity/files/character.h"

namespace {

using namespace posebake;

struct OwnFile {
  std::filesystem::path path =
      std::filesystem::temp_directory_path() / ("posebake-" + std::to_string(std::random_device()()) + ".prefab");

  ~OwnFile() {
    std::error_code gone;
    std::filesystem::remove(path, gone);
  }
};

void check_track(const Track& track) {
  const size_t numbers = track.times.size() * track.width * (track.interpolation == Interpolation::cubic ? 3 : 1);
  const bool finite = std::all_of(track.values.begin(), track.values.end(), [](float v) { return std::isfinite(v); });
  if (!finite || track.values.size() != numbers || !std::is_sorted(track.times.begin(), track.times.end()))
    std::abort();
}

void play_states(const EngineRequest& request) {
  unity::Project project(request);
  unity::Clips clips(project);
  const std::vector<unity::Object>& objects = project.main_file().objects();
  for (const unity::Object& object : objects) clips.add(object["m_Motion"], object.name());
  unity::Character character(project, clips, request.file);
  for (const unity::Object& object : objects) {
    if (object.class_id != 319) character.mask(object["m_Mask"]);
  }
  for (const unity::AnimationClip& clip : clips.all()) character.additive_reference(clip);
  EngineGraph graph;
  character.add_to(graph);
  const Scene& scene = *graph.scenes.begin()->second;
  for (size_t index = 0; index < scene.takes.size(); ++index) {
    const Take take = scene.take(index, graph.warnings);
    for (const JointTracks& joint : take.joints) {
      for (const Track* track : {&joint.translation, &joint.rotation, &joint.scale}) check_track(*track);
    }
    for (const Track& curve : take.curves) check_track(curve);
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const OwnFile file;
  std::ofstream(file.path, std::ios::binary).write(reinterpret_cast<const char*>(data), static_cast<long>(size));
  try {
    play_states({file.path});
  } catch (const Error& error) {
    if (error.fault() != Fault::input) std::abort();
  }
  return 0;
}
