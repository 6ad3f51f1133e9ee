#include "formats/fbx/writer/writer.h"

#include <tbb/parallel_for.h>

#include "formats/fbx/writer/scene.h"

namespace posebake {

ExportReport write_fbx(const Export& what, OutputFile& out) {
  return write_fbx_takes(what.skeleton, {&what.recording, 1}, what.model, what.options, out);
}

ExportReport write_fbx_takes(const Skeleton& skeleton, std::span<const Recording> takes, const Model* model,
                             const ExportOptions& options, OutputFile& out) {
  if (options.reduce <= 0) fbx::check_file_size(fbx::key_bytes(takes), out);
  const Export what{skeleton, takes.front(), model, options};
  fbx::OutScene scene(what, takes);
  fbx::add_joint_nodes(scene);
  fbx::add_meshes(scene);
  std::vector<std::vector<fbx::EulerKeys>> rotations(takes.size(), std::vector<fbx::EulerKeys>(scene.joints.size()));
  tbb::parallel_for(0, skeleton.size(), [&](int joint) {
    std::vector<fbx::EulerKeys> keys = fbx::euler_keys(scene, joint);
    for (size_t take = 0; take < takes.size(); ++take) rotations[take][joint] = std::move(keys[take]);
  });
  fbx::fill_joint_nodes(scene, rotations[0]);
  for (size_t take = 0; take < takes.size(); ++take) fbx::add_take(scene, takes[take], rotations[take]);
  scene.write(out);
  for (Diagnostic& warning : scene.report.warnings) warning.place = Place::of_file(out.path().string());
  return std::move(scene.report);
}

}  // namespace posebake
