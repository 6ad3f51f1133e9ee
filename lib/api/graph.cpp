#include "api/internals.h"
#include "base/path_text.h"

namespace posebake::v1 {

struct LoadOptions::Data {
  Paths search_paths;
  GraphChanges changes;
};

struct GraphInput::Data {
  Input whole;
  std::vector<std::string> parts;
};

namespace {

std::array<float, 3> floats_of(const Vec3& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

Transform transform_of(const Vec3& translation, const Quat& rotation, const Vec3& scale) {
  const auto [x, y, z] = floats_of(rotation.axis_part());
  return {floats_of(translation), {x, y, z, static_cast<float>(rotation.w)}, floats_of(scale)};
}

std::vector<Transform> public_pose(const std::vector<posebake::Transform>& own) {
  std::vector<Transform> pose;
  pose.reserve(own.size());
  for (const auto& [translation, rotation, scale] : own) pose.push_back(transform_of(translation, rotation, scale));
  return pose;
}

}  // namespace

LoadOptions& LoadOptions::search_path(const std::filesystem::path& folder) {
  edit(data_).search_paths.push_back(folder);
  return *this;
}

LoadOptions& LoadOptions::skeleton(const std::filesystem::path& file) {
  const Value key = argument_of("LoadOptions::skeleton", "skeleton");
  edit(data_).changes.keys = Value::map({{key, Value::scalar(file.string(), key.place())}}, key.place());
  return *this;
}

LoadOptions& LoadOptions::output(const std::string& pose) {
  edit(data_).changes.output = argument_of("LoadOptions::output", pose);
  return *this;
}

GraphInput::GraphInput(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

const std::string& GraphInput::name() const { return data_->whole.name; }
std::string_view GraphInput::type() const { return data_->whole.kind_name(); }
const std::vector<std::string>& GraphInput::parts() const { return data_->parts; }
const std::vector<std::string>& GraphInput::options() const { return data_->whole.options; }

Graph::Data::Data(LoadedGraph graph)
    : loaded(std::make_shared<const LoadedGraph>(std::move(graph))),
      joint_names(loaded->graph->rig.skeleton.joint_names()),
      curve_names(loaded->graph->rig.skeleton.curve_names()),
      warnings(loaded->warnings) {
  for (const Input& input : loaded->graph->program.inputs()) input_names.push_back(input.name);
}

Graph::Graph(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

Graph::Graph(const std::filesystem::path& file, const LoadOptions& options) {
  data_ = on_own_threads(0, [&] {
    const LoadOptions::Data how = copy_of(options.data_);
    Importing importing(how.search_paths);
    return std::make_shared<const Data>(load_graph(file, importing, how.changes));
  });
}

Graph Graph::from_text(const std::string& text, const std::filesystem::path& file, const LoadOptions& options) {
  return Graph(on_own_threads(0, [&] {
    const LoadOptions::Data how = copy_of(options.data_);
    Importing importing(how.search_paths);
    const Value document = parse_yaml(std::make_shared<const SourceFile>(SourceFile{path_text(file), text}));
    return std::make_shared<const Data>(load_graph(document, importing, how.changes));
  }));
}

const std::vector<std::string>& Graph::joint_names() const { return data_->joint_names; }
const std::vector<int>& Graph::joint_parents() const { return data_->loaded->graph->rig.parents; }
const std::vector<std::string>& Graph::curve_names() const { return data_->curve_names; }
const Messages& Graph::warnings() const { return data_->warnings.messages; }
const Diagnoses& Graph::diagnoses() const { return data_->warnings.diagnoses; }
const std::vector<std::string>& Graph::input_names() const { return data_->input_names; }

GraphInput Graph::input(const std::string& name) const {
  return GraphInput(as_library_call([&] {
    const InputPart target = find_input(argument_of("Graph::input", name), data_->loaded->graph->program.inputs());
    std::vector<std::string> parts = target.input->part_names();
    if (target.part >= 0) parts = {parts[target.part]};
    return std::make_shared<const GraphInput::Data>(GraphInput::Data{*target.input, std::move(parts)});
  }));
}

std::vector<Transform> Graph::rest_pose() const {
  return as_library_call([&] { return public_pose(data_->loaded->graph->rig.skeleton.rest_pose()); });
}

std::vector<Transform> Graph::bind_pose() const {
  return on_own_threads(0, [&] {
    const Skeleton& skeleton = data_->loaded->graph->rig.skeleton;
    Warnings about_meshes;  // `write` gives these, where they matter
    Paths textures;
    const std::optional<Model> model = data_->loaded->skeleton->model(about_meshes, textures);
    const std::optional<ModelPose> bound =
        model ? posed_as_bound(skeleton, bind_pose_of(*model, skeleton.size())) : std::nullopt;
    return public_pose(bound ? pose_in_parents(skeleton, *bound) : skeleton.rest_pose());
  });
}

std::vector<Transform> Graph::in_model_space(const std::vector<Transform>& pose) const {
  return as_library_call([&] {
    const Skeleton& skeleton = data_->loaded->graph->rig.skeleton;
    if (pose.size() != skeleton.joints.size()) {
      throw posebake::Error(Place::of_file("Graph::in_model_space"),
                            fmt::format("the pose has {} joints, and the graph {}", pose.size(), skeleton.size()),
                            "give a whole pose of this graph");
    }
    std::vector<posebake::Transform> local;
    local.reserve(pose.size());
    for (const auto& [t, q, s] : pose)
      local.push_back({{t[0], t[1], t[2]}, {q[0], q[1], q[2], q[3]}, {s[0], s[1], s[2]}});
    std::vector<Transform> model;
    model.reserve(pose.size());
    for (const ModelJoint& joint : to_model_space(skeleton, local))
      model.push_back(transform_of(joint.position(), joint.rotation, joint.scale));
    return model;
  });
}

}  // namespace posebake::v1
