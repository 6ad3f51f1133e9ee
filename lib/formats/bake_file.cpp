#include "formats/bake_file.h"

#include "bake/recorder.h"
#include "formats/bvh/writer.h"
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
  Recorder recorder(run, prefault);
  other_sinks.push_back(&recorder);
  bake(run, other_sinks);
  constexpr std::array writers{write_glb, write_gltf, write_fbx, write_bvh};
  return writers[static_cast<size_t>(format)]({run.graph.rig.skeleton, recorder.recording(), model, options}, out);
}

ExportReport write_takes(OutputFile& out, Format format, const Skeleton& skeleton, std::span<const Recording> takes,
                         const Model* model, const ExportOptions& options) {
  constexpr std::array writers{write_glb_takes, write_gltf_takes, write_fbx_takes};
  return writers.at(static_cast<size_t>(format))(skeleton, takes, model, options, out);
}

}  // namespace posebake
