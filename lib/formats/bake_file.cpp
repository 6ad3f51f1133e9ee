#include "formats/bake_file.h"

#include <deque>

#include "bake/recorder.h"
#include "formats/bvh/writer.h"
#include "formats/crowd/writer.h"
#include "formats/csv/writer.h"
#include "formats/fbx/writer/writer.h"
#include "formats/gltf/writer/writer.h"

namespace posebake {

ExportReport bake_into(OutputFile& out, Format format, const Run& run, const Model* model, const ExportOptions& options,
                       std::vector<Sink*> other_sinks) {
  if (format == Format::csv) {
    PoseCsvSink rows(run.graph.rig, options, out);
    other_sinks.push_back(&rows);
    bake(run, other_sinks);
    return {};
  }
  const Skeleton& skeleton = run.graph.rig.skeleton;
  if (format == Format::exr)
    check_crowd_fits(skeleton, model, options.crowd, run.schedule.frames(), Place::of_file(out.path().string()));
  Recorder recorder(run, prefault);
  other_sinks.push_back(&recorder);
  bake(run, other_sinks);
  if (format == Format::exr) return write_crowd(skeleton, {&recorder.recording(), 1}, model, options, out);
  constexpr std::array writers{write_glb, write_gltf, write_fbx, write_bvh};
  Export what{skeleton, recorder.recording(), model, options};
  what.options.kernels = run.kernels->exports;
  return writers[static_cast<size_t>(format)](what, out);
}

ExportReport write_takes(OutputFile& out, Format format, const Skeleton& skeleton, std::span<const Recording> takes,
                         const Model* model, const ExportOptions& options) {
  if (format == Format::exr) return write_crowd(skeleton, takes, model, options, out);
  constexpr std::array writers{write_glb_takes, write_gltf_takes, write_fbx_takes};
  return writers.at(static_cast<size_t>(format))(skeleton, takes, model, options, out);
}

std::vector<Output> companions_of(Format format, const Output& output) {
  return format == Format::exr ? crowd_companions(output) : std::vector<Output>();
}

void write_companions(RunFiles& files, std::span<const Output> companions, const ExportReport& report) {
  std::deque<OutputFile> written;
  for (size_t i = 0; i < companions.size(); ++i) {
    written.emplace_back(files, companions[i]).write(report.companions.at(i));
    written.back().finish();
  }
  for (OutputFile& file : written) file.commit();
}

}  // namespace posebake
