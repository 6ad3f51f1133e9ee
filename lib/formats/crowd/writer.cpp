#include "formats/crowd/writer.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "formats/crowd/crowd_mesh.h"
#include "formats/crowd/exr.h"
#include "formats/gltf/writer/writer.h"
#include "formats/scene/hierarchy.h"
#include "platform/location.h"

namespace posebake {
namespace crowd {
namespace {

constexpr int table_format = 1;
constexpr const char *table_suffix = ".json", *mesh_suffix = ".mesh.glb";

std::filesystem::path beside(std::filesystem::path texture, const char* suffix) {
  if (same_letters(texture.extension().string(), ".exr")) texture.replace_extension();
  return texture += suffix;
}

// Direct3D 11 and Metal take 16384 texels a side. Writing takes three times the texture's memory.
constexpr int64_t widest = 4096, tallest = 16384, most_texels = int64_t{1} << 25;

// A frame is a run of items, bones or vertices, in as few rows of equal length as will hold them.
struct Layout {
  Layout(const CrowdMesh& mesh, CrowdTexture kind, int64_t frames, const Place& place)
      : has_matrices(kind == CrowdTexture::matrices),
        items(static_cast<int64_t>(has_matrices ? mesh.bones.size() : mesh.vertex_count())),
        texels_per_item(has_matrices ? 3 : 2) {
    if (items == 0) {
      throw Error(place, "a crowd texture needs a mesh, and there is none",
                  "use a skeleton file that has the character's mesh, without --no-mesh");
    }
    rows_per_frame = (items - 1) / (widest / texels_per_item) + 1;
    items_per_row = (items - 1) / rows_per_frame + 1;
    const int64_t most_frames = std::min(tallest, most_texels / width()) / rows_per_frame;
    if (frames <= most_frames) return;
    throw Error(
        place,
        fmt::format("{} frames are too many for a crowd texture, which holds {} of these {} {} (at most {} rows "
                    "and {} MB)",
                    frames, most_frames, items, has_matrices ? "bones" : "vertices", tallest,
                    most_texels * 4 * sizeof(float) >> 20),
        fmt::format("bake fewer or shorter clips, or at a lower --fps{}",
                    has_matrices ? "" : "; or use a lighter mesh, or --crowd matrices"));
  }

  int64_t width() const { return items_per_row * texels_per_item; }
  int64_t texels_per_frame() const { return width() * rows_per_frame; }

  bool has_matrices;
  int64_t items, texels_per_item, items_per_row = 0, rows_per_frame = 0;
};

CrowdMesh mesh_of(const Model* model, const Skeleton& skeleton) {
  const Model none;
  return {model ? *model : none, skeleton};
}

class CrowdWriter {
 public:
  CrowdWriter(const Skeleton& skeleton, std::span<const Recording> takes, const Model* model,
              const ExportOptions& options, OutputFile& out)
      : skeleton_(skeleton),
        takes_(takes),
        model_(model),
        options_(options),
        out_(out),
        place_(Place::of_file(out.path().string())),
        mesh_(mesh_of(model, skeleton)),
        layout_(mesh_, options.crowd, frame_count(), place_),
        image_(static_cast<int>(layout_.width()), static_cast<int>(frame_count() * layout_.rows_per_frame)) {}

  ExportReport write() {
    JsonList clips;
    int64_t first = 0;
    for (const Recording& take : takes_) {
      tbb::parallel_for(int64_t{0}, take.frames, [&](int64_t frame) { fill_frame(take, frame, first + frame); });
      clips.emplace_back(JsonObject{{"name", take.name},
                                    {"first_frame", first},
                                    {"frames", take.frames},
                                    {"fps", take.frame_rate.per_second()},
                                    {"duration", take.frame_rate.time_of(take.frames - 1)},
                                    {"closes", look_alike(first, first + take.frames - 1)},
                                    {"events", events_json(take)}});
      first += take.frames;
    }
    write_exr(image_, out_);
    ExportReport report = layout_.has_matrices ? write_skinned_mesh() : write_numbered_mesh();
    report.companions.insert(report.companions.begin(), readable_json(table().add("clips", std::move(clips))));
    if (layout_.has_matrices) warn_of_morphs(report.warnings);
    return report;
  }

 private:
  int64_t frame_count() const {
    int64_t frames = 0;
    for (const Recording& take : takes_) frames += take.frames;
    return frames;
  }

  void fill_frame(const Recording& take, int64_t frame, int64_t frame_of_texture) {
    int64_t texel = frame_of_texture * layout_.texels_per_frame();
    const auto put = [&](const Vec3& colour, double alpha) {
      for (int i = 0; i < 4; ++i) image_.channels[i][texel] = static_cast<float>(i < 3 ? colour[i] : alpha);
      ++texel;
    };
    const std::vector<Affine> matrices = mesh_.matrices(skeleton_, take.pose_at(frame));
    if (layout_.has_matrices) {
      for (const auto& [x, y, z, origin] : matrices) {
        for (int row = 0; row < 3; ++row) put({x[row], y[row], z[row]}, origin[row]);
      }
      return;
    }
    std::vector<double> curves(take.curves.size());
    for (size_t i = 0; i < curves.size(); ++i) curves[i] = *take.curves[i].at(frame);
    for (const auto& [position, normal] : mesh_.skinned(curves, matrices)) {
      put(position, 1);
      put(normal, 1);
    }
  }

  // But for rounding, which is larger in the large numbers of a matrix that also changes the unit.
  bool look_alike(int64_t frame, int64_t other) const {
    const int64_t size = layout_.texels_per_frame();
    const auto alike = [](float a, float b) { return std::abs(a - b) <= 1e-3F * std::max(1.0F, std::abs(a)); };
    return std::ranges::all_of(image_.channels, [&](const std::vector<float>& channel) {
      const float* first = &channel[frame * size];
      return std::equal(first, first + size, &channel[other * size], alike);
    });
  }

  JsonObject table() const {
    JsonObject json{{"generator", "posebake"},
                    {"format", table_format},
                    {"kind", layout_.has_matrices ? "matrices" : "vertices"},
                    {"texture", out_.path().filename().string()},
                    {"mesh", beside(out_.path(), mesh_suffix).filename().string()},
                    {"width", image_.width},
                    {"height", image_.height},
                    {"items", layout_.items},
                    {"items_per_row", layout_.items_per_row},
                    {"texels_per_item", layout_.texels_per_item},
                    {"rows_per_frame", layout_.rows_per_frame}};
    if (!layout_.has_matrices) return json.add("number_uv_set", number_uv_set());
    const auto joint_name = [&](const Bone& bone) {
      return bone.joint < 0 ? JsonValue() : JsonValue(skeleton_.joints[bone.joint].name);
    };
    return json.add("influences", std::ranges::max_element(mesh_.primitives, {}, &Primitive::influences)->influences)
        .add("bones", json_list(mesh_.bones, joint_name));
  }

  // Importers reorder vertices and drop attributes that they do not know, but they keep UV sets.
  size_t number_uv_set() const {
    size_t set = 1;
    for (const Primitive& primitive : mesh_.primitives) set = std::max(set, primitive.uvs.size());
    return set;
  }

  std::vector<double> curves_at_rest() const {
    std::vector<double> values(skeleton_.curves.size());
    for (size_t i = 0; i < values.size(); ++i) values[i] = skeleton_.curves[i].rest;
    return values;
  }

  // The mesh with these vertices, and no morph targets.
  Mesh mesh_with(const std::vector<CrowdMesh::Vertex>& vertices) const {
    Mesh mesh{"crowd", mesh_.primitives};
    auto vertex = vertices.begin();
    for (Primitive& primitive : mesh.primitives) {
      primitive.targets.clear();
      for (size_t i = 0; i < primitive.positions.size(); i += 3, ++vertex) {
        for (int axis = 0; axis < 3; ++axis) {
          primitive.positions[i + axis] = static_cast<float>(vertex->position[axis]);
          primitive.normals[i + axis] = static_cast<float>(vertex->normal[axis]);
        }
      }
    }
    return mesh;
  }

  ExportReport write_mesh(const Skeleton& skeleton, Mesh mesh) const {
    Model model = *model_;
    model.meshes.clear();
    model.meshes.push_back(std::move(mesh));
    std::string bytes;
    OutputFile glb(beside(out_.path(), mesh_suffix), [&](std::string_view part) { bytes += part; });
    ExportReport report = write_glb_takes(skeleton, {}, &model, options_, glb);
    report.companions.push_back(std::move(bytes));
    return report;
  }

  ExportReport write_skinned_mesh() const {
    Mesh mesh = mesh_with(mesh_.morphed(curves_at_rest()));
    mesh.bones = mesh_.bones;
    Skeleton skeleton{skeleton_.joints};
    if (mesh.bones[0].joint < 0) {
      // A skin has no vertex that follows nothing.
      std::vector<std::string> names = skeleton.joint_names();
      names.emplace_back("still");
      make_names_unique(names);
      for (Bone& bone : mesh.bones) bone.joint = bone.joint < 0 ? skeleton.size() : bone.joint;
      skeleton.joints.push_back({names.back()});
    }
    return write_mesh(skeleton, std::move(mesh));
  }

  ExportReport write_numbered_mesh() const {
    Mesh mesh = mesh_with(mesh_.skinned(curves_at_rest(), mesh_.matrices(skeleton_, skeleton_.rest_pose())));
    int64_t number = 0;
    const size_t set = number_uv_set();
    for (Primitive& primitive : mesh.primitives) {
      primitive.tangents.clear();
      primitive.uvs.resize(set + 1);
      for (size_t i = 0; i < primitive.vertex_count(); ++i)
        primitive.uvs[set].insert(primitive.uvs[set].end(), {static_cast<float>(number++), 0});
    }
    return write_mesh({}, std::move(mesh));
  }

  void warn_of_morphs(Warnings& warnings) const {
    std::vector<bool> is_morph(skeleton_.curves.size());
    for (const std::vector<int>& curves : mesh_.curves) {
      for (const int curve : curves) {
        if (curve >= 0) is_morph[curve] = true;
      }
    }
    std::vector<std::string> names;
    for (size_t i = 0; i < is_morph.size(); ++i) {
      const auto is_off_rest = [&](float value) { return value != static_cast<float>(skeleton_.curves[i].rest); };
      const auto moves = [&](const Recording& take) { return std::ranges::any_of(take.curves[i].values, is_off_rest); };
      if (is_morph[i] && std::ranges::any_of(takes_, moves)) names.push_back(printable(skeleton_.curves[i].name));
    }
    if (names.empty()) return;
    warnings.push_back({"lost-in-format", place_,
                        fmt::format("matrices cannot hold morph targets, so these stay at rest: {}", listed(names, 5)),
                        "--crowd vertices has them"});
  }

  const Skeleton& skeleton_;
  std::span<const Recording> takes_;
  const Model* model_;
  const ExportOptions& options_;
  OutputFile& out_;
  Place place_;
  CrowdMesh mesh_;
  Layout layout_;
  FloatImage image_;
};

}  // namespace
}  // namespace crowd

// Their formats are their own, so that they replace no other JSON and no other program's glb.
std::vector<Output> crowd_companions(const Output& texture) {
  const Location location = Location::of_output(texture.path);
  if (location.descriptor >= 0 || location.kind == Location::Kind::pipe || location.kind == Location::Kind::device)
    throw Error({}, "a crowd texture is three files, and cannot go to a stream", "name a file, as in crowd.exr");
  return {{crowd::beside(texture.path, crowd::table_suffix), "the crowd's table", "crowd table", texture.of_job},
          {crowd::beside(texture.path, crowd::mesh_suffix), "the crowd's mesh", "crowd mesh", texture.of_job}};
}

void check_crowd_fits(const Skeleton& skeleton, const Model* model, CrowdTexture kind, int64_t frames,
                      const Place& place) {
  [[maybe_unused]] const crowd::Layout layout(crowd::mesh_of(model, skeleton), kind, frames, place);
}

ExportReport write_crowd(const Skeleton& skeleton, std::span<const Recording> takes, const Model* model,
                         const ExportOptions& options, OutputFile& out) {
  return crowd::CrowdWriter(skeleton, takes, model, options, out).write();
}

}  // namespace posebake
