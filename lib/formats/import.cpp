#include "formats/import.h"

#include <fmt/core.h>

#include "base/text.h"
#include "formats/assimp/source.h"
#include "formats/bvh/reader.h"
#include "formats/fbx/reader/reader.h"
#include "formats/gltf/reader/reader.h"
#include "formats/scene/scene_folder.h"
#include "formats/scene/source_space.h"
#include "platform/trial.h"

namespace posebake {
namespace {

using SceneFormat = via_assimp::Format;

SceneFormat detect_format(std::string_view bytes, const std::filesystem::path& path) {
  if (fbx::looks_like_fbx(bytes)) return SceneFormat::fbx;
  if (gltf::looks_like_gltf(bytes)) return bytes.starts_with("glTF") ? SceneFormat::glb : SceneFormat::gltf;
  if (via_assimp::looks_like_bvh(bytes)) return SceneFormat::bvh;
  if (via_assimp::looks_like_collada(bytes)) return SceneFormat::collada;

  const Place place = Place::of_file(path.string());
  if (trimmed(bytes).empty()) throw Error(place, "the file is empty", "copy or export it again");
  const std::string extension = lower_case(path.extension().string());
  for (const char* known : {".fbx", ".glb", ".gltf", ".bvh", ".dae"}) {
    if (extension != known) continue;
    // The shortest header is longer than this.
    if (bytes.size() < 64) throw Error(place, "the file is truncated, or not a scene", "copy or export it again");
    throw Error(place, fmt::format("this is not a scene of a known format, though it is named {}", extension),
                "copy or export it again; a failed download may have saved a web page or an archive");
  }
  return SceneFormat::other;
}

// Of a refusal that is our reader's shortcoming, and not the file's fault.
constexpr Code unsupported_code = "unsupported";

bool has_own_reader(SceneFormat format) {
  return format == SceneFormat::fbx || format == SceneFormat::glb || format == SceneFormat::gltf;
}

std::shared_ptr<const Scene> read_ourselves(via_assimp::Source source, const ImportOptions& options) {
  if (source.format == SceneFormat::fbx) return fbx::import_fbx(std::move(source.bytes), source.path, options);
  return gltf::import_gltf(std::move(source.bytes), source.path, options);
}

// What our own reader accepts is safe for Assimp, and it knows the bones that carry no mesh.
void vet_with_own_reader(via_assimp::Source& source, const ImportOptions& options) {
  const std::shared_ptr<const Scene> exact = read_ourselves(source, options);
  source.description = exact->format;
  for (const Joint& joint : exact->skeleton.joints) source.bones.insert(joint.name);
  if (source.format == SceneFormat::fbx) return fbx::vet(source.bytes, source.path);
  Warnings unused;
  std::vector<std::filesystem::path> files;
  for (size_t take = 0; take < exact->takes.size(); ++take) exact->take(take, unused);
  exact->model(unused, files);
}

template <class Work>
void tolerating_errors(Work work) {
  try {
    work();
  } catch (const Error&) {
    // It is thrown again where that part is really read.
  }
}

// Nothing vouches for this file, so Assimp first reads it where a crash or a hang costs nothing.
std::shared_ptr<const Scene> import_unvetted(via_assimp::Source& source, const ImportOptions& options,
                                             Diagnostic refusal) {
  const auto read_all = [&] {
    std::shared_ptr<const Scene> scene;
    Warnings unused;
    std::vector<std::filesystem::path> files;
    tolerating_errors([&] { scene = via_assimp::import_with_assimp(source, options); });
    if (!scene) return;
    for (size_t take = 0; take < scene->takes.size(); ++take) tolerating_errors([&] { scene->take(take, unused); });
    tolerating_errors([&] { scene->model(unused, files); });
  };
  const uint64_t size = source.bytes.size();
  const Trial trial = try_in_a_copy(read_all, 5 + static_cast<unsigned>(size >> 20), (uint64_t{1} << 30) + 32 * size);
  std::string outcome = trial == Trial::failed ? "Assimp crashes on it, or takes too much time or memory"
                                               : "on Windows, Assimp is not given a file that has a fault";
  // A version that only Assimp knows is like any of its rarer formats, which have no trial either.
  if (trial == Trial::returned || (trial == Trial::impossible && refusal.code == unsupported_code)) {
    if (refusal.code != unsupported_code) {
      source.warnings.push_back({"read-despite-fault", refusal.place,
                                 "Assimp reads it despite a fault, so poses may be wrong: " + refusal.message,
                                 "look at the result, or export the file again"});
    }
    try {
      return via_assimp::import_with_assimp(source, options);
    } catch (const Error& error) {
      outcome = error.diagnostic().message;
    }
  }
  refusal.remedy += (refusal.remedy.empty() ? "" : "\n") + outcome;
  throw Error(std::move(refusal));
}

std::shared_ptr<const Scene> import_through_assimp(via_assimp::Source source, const ImportOptions& options) {
  if (source.format == SceneFormat::bvh) via_assimp::vet_bvh(source);
  if (source.format == SceneFormat::collada) via_assimp::vet_collada(source);
  if (source.format == SceneFormat::other) via_assimp::vet_other(source);
  try {
    if (has_own_reader(source.format)) vet_with_own_reader(source, options);
  } catch (const Error& error) {
    if (error.fault() == Fault::system) throw;
    return import_unvetted(source, options, error.diagnostic());
  }
  return via_assimp::import_with_assimp(source, options);
}

}  // namespace

std::shared_ptr<const Scene> import_as_stated(const std::filesystem::path& path, const ImportOptions& options) {
  via_assimp::Source source{path, read_scene_file(path)};
  source.format = detect_format(source.bytes, path);
  if (options.importer == Importer::assimp || !has_own_reader(source.format))
    return import_through_assimp(std::move(source), options);
  try {
    return read_ourselves(std::move(source), options);
  } catch (const Error& error) {
    if (error.diagnostic().code != unsupported_code) throw;
    Diagnostic refusal = error.diagnostic();
    refusal.remedy +=
        "\nor let Assimp read it: `importer: assimp` in the clip, the graph or the job, or --importer assimp";
    throw Error(std::move(refusal));
  }
}

std::shared_ptr<const Scene> import_scene(const std::filesystem::path& path, const ImportOptions& options) {
  return in_source_space(import_as_stated(path, options), options.space);
}

}  // namespace posebake
