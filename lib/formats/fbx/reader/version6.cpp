#include "formats/fbx/reader/version6.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "formats/fbx/conventions.h"
#include "formats/fbx/reader/document.h"

namespace posebake::fbx {
namespace {

template <class Item>
void insert(std::span<Item>& list, size_t at, const Item& item, Arena& arena) {
  const std::span<Item> longer = arena.make<Item>(list.size() + 1);
  std::ranges::copy(list.first(at), longer.begin());
  longer[at] = item;
  std::ranges::copy(list.subspan(at), longer.subspan(at + 1).begin());
  list = longer;
}

Record& child_or_new(Record& parent, std::string_view name, Arena& arena) {
  for (Record& child : parent.children) {
    if (child.name == name) return child;
  }
  insert(parent.children, parent.children.size(), Record{name}, arena);
  return parent.children.back();
}

// FBX 7 added a label between a property's type and its flags.
void translate_properties(Record& owner, Arena& arena) {
  for (Record& list : owner.children) {
    if (list.name != "Properties60") continue;
    list.name = "Properties70";
    for (Record& property : list.children) {
      if (property.name == "Property") property.name = "P";
      if (property.values.size() >= 2) insert(property.values, 2, Value::of_text(""), arena);
    }
  }
}

// Older exporters state the frame rate only among the settings that they keep for FBX 5.
void add_frame_rate(const Record& root, Record& settings, const Translation& out) {
  if (Properties(settings).integer("TimeMode") != 0) return;
  const Record& stated = root["Version5"]["Settings"]["FrameRate"];
  const double rate = parse_number(stated.text(0)).value_or(stated.number(0));
  if (!(rate > 0)) return;
  std::span<Record>& properties = child_or_new(settings, "Properties70", out.arena).children;
  insert(properties, properties.size(), out.number_property("TimeMode", custom_time_mode), out.arena);
  insert(properties, properties.size(), out.number_property("CustomFrameRate", rate), out.arena);
}

class SceneTranslator {
 public:
  explicit SceneTranslator(Translation& translation) : out_(translation), file_(translation.file) {}

  void add_object(Record object) {
    const std::string_view name = object.text(0);
    const int64_t id = name.empty() ? out_.new_id() : out_.id_of(name);
    if (object.name == "Model") {
      const bool lists_children = object["Children"] && file_.root()["Connections"].children.empty();
      if (lists_children || (object["Properties"] && !object["Properties70"])) refuse_older_node(object);
      if (object["Vertices"]) split_off_mesh(object, id);
    }
    out_.add_object(object.name, id, name, object.text(1), object.line, object.children);
  }

  void add_connection(Record record) {
    const std::string_view kind = record.text(0);
    const size_t target_at = kind.starts_with('P') ? 3 : 2;
    for (const size_t at : {size_t{1}, target_at}) {
      if (!record.text(at).empty()) record.values[at] = Value::of_integer(out_.id_of(record.text(at)));
    }
    const Connection connection(record);
    if (connection.well_formed && kind == "PO") {
      // A property that refers to an object, as a constraint does to its joint, is connected the other way round.
      out_.connect(connection.target, connection.source, record.line, connection.source_property);
    } else if (!(connection.well_formed && kind == "OO" && taken_by_mesh(connection))) {
      if (record.name == "Connect") record.name = "C";
      out_.connections.push_back(record);
    }
  }

  void finish_meshes() {
    for (const auto& [node, mesh] : meshes_) {
      // Each instance has a copy of the mesh, but only one of them has its skin.
      const auto shared = deformer_of_attribute_.find(mesh.attribute);
      if (!mesh.deformed && shared != deformer_of_attribute_.end()) out_.connect(shared->second, mesh.id, 0);
      connect_textures(mesh);
    }
  }

 private:
  struct SplitMesh {
    int64_t id = 0;
    size_t index = 0;            // among the objects
    std::string_view attribute;  // the name that instances share
    bool deformed = false;
    std::vector<int64_t> materials, textures;
  };

  [[noreturn]] void refuse_older_node(const Record& model) const {
    throw Error(Diagnostic{"too-old", file_.place(model),
                           "this FBX 6 file has nodes in the form of FBX 5, which is not read",
                           "export it again as FBX 2011 to 2020, or convert it with Autodesk's FBX Converter"});
  }

  void split_off_mesh(Record& model, int64_t node) {
    const SplitMesh mesh{out_.new_id(), out_.objects.size(), model["NodeAttributeName"].text(0)};
    meshes_.try_emplace(node, mesh);
    // ZBrush writes each shape twice.
    for (Record& child : model.children) {
      if (child.name == "Shape" && !out_.mesh_of_shape.try_emplace({node, child.text(0)}, mesh.id).second) child = {};
    }
    // Both keep the properties, among which are the shapes' weights.
    const std::span<Record> kept = out_.arena.keep({model["Properties70"]});
    out_.add_object("Geometry", mesh.id, "", "Mesh", model.line, std::exchange(model.children, kept));
    out_.connect(mesh.id, node, model.line);
  }

  // Skins and textures are connected to the node, and belong to its mesh and its materials.
  bool taken_by_mesh(const Connection& connection) {
    const auto found = meshes_.find(connection.target);
    if (found == meshes_.end()) return false;
    SplitMesh& mesh = found->second;
    const std::string_view type = out_.type_of(connection.source);
    if (type == "Material") mesh.materials.push_back(connection.source);
    if (type == "Texture" || type == "LayeredTexture") mesh.textures.push_back(connection.source);
    if (type != "Deformer") return false;
    out_.connect(connection.source, mesh.id, 0);
    mesh.deformed = true;
    if (!mesh.attribute.empty()) deformer_of_attribute_.try_emplace(mesh.attribute, connection.source);
    return true;
  }

  // Each polygon names a texture beside its material. A material gets that of its first textured polygon.
  void connect_textures(const SplitMesh& mesh) {
    if (mesh.textures.empty()) return;
    const Record& record = out_.objects[mesh.index];
    const Record& element = record["LayerElementTexture"];
    const std::vector<int32_t> textures = file_.integers(element["TextureId"]);
    const std::vector<int32_t> slots = file_.integers(record["LayerElementMaterial"]["Materials"]);
    if (textures.empty()) return;
    std::vector<bool> textured(mesh.materials.size());
    for (size_t polygon = 0; polygon < std::max(textures.size(), slots.size()); ++polygon) {
      // A list of one holds for all.
      const auto texture = static_cast<size_t>(textures[std::min(polygon, textures.size() - 1)]);
      const auto slot = slots.empty() ? 0 : static_cast<size_t>(slots[std::min(polygon, slots.size() - 1)]);
      if (texture >= mesh.textures.size() || slot >= textured.size() || textured[slot]) continue;
      textured[slot] = true;
      out_.connect(mesh.textures[texture], mesh.materials[slot], element.line, "DiffuseColor");
    }
  }

  Translation& out_;
  const File& file_;
  std::map<int64_t, SplitMesh> meshes_;  // by their nodes
  std::map<std::string_view, int64_t> deformer_of_attribute_;
};

}  // namespace

int64_t Translation::id_of(std::string_view stored_name) {
  if (stored_name == (file.binary() ? std::string_view("Scene\0\1Model", 12) : "Model::Scene")) return 0;
  const auto [entry, is_new] = ids_.try_emplace(stored_name);
  if (is_new) entry->second = new_id();
  return entry->second;
}

void Translation::add_object(std::string_view type, int64_t id, std::string_view stored_name, std::string_view subtype,
                             int line, std::span<Record> children) {
  types_.try_emplace(id, type);
  objects.push_back({type, line,
                     arena.keep({Value::of_integer(id), Value::of_text(stored_name), Value::of_text(subtype)}),
                     children});
}

void Translation::connect(int64_t source, int64_t target, int line, std::string_view property) {
  const std::span<Value> values = arena.keep({Value::of_text(property.empty() ? "OO" : "OP"), Value::of_integer(source),
                                              Value::of_integer(target), Value::of_text(property)});
  connections.push_back({"C", line, values.first(property.empty() ? 3 : 4)});
}

void Translation::warn(const Diagnostic& warning) {
  const auto same_kind = [&](const Diagnostic& earlier) { return earlier.code == warning.code; };
  if (std::none_of(warnings.begin(), warnings.end(), same_kind)) warnings.push_back(warning);
}

std::string_view Translation::type_of(int64_t id) const {
  const auto found = types_.find(id);
  return found == types_.end() ? std::string_view() : found->second;
}

int64_t Translation::owner_of(int64_t object, std::string_view property) const {
  const auto found = mesh_of_shape.find({object, property});
  return found == mesh_of_shape.end() ? object : found->second;
}

Record Translation::number_property(std::string_view name, double number) const {
  const Value blank = Value::of_text("");
  return {"P", 0, arena.keep({Value::of_text(name), blank, blank, blank, Value::of_real(number)})};
}

Warnings translate_version6(const File& file, Record& root, Arena& arena) {
  const auto section = [&](std::string_view name) -> Record& { return child_or_new(root, name, arena); };
  Translation translation(file, arena);
  SceneTranslator scene(translation);
  Record settings;
  for (Record& object : section("Objects").children) {
    translate_properties(object, arena);
    if (object.name == "GlobalSettings") {
      settings = object;
    } else {
      scene.add_object(object);
    }
  }
  for (const Record& record : section("Connections").children) scene.add_connection(record);
  scene.finish_meshes();
  if (root["Takes"]) translate_takes(section("Takes"), translation);

  add_frame_rate(root, settings, translation);
  section("GlobalSettings").children = settings.children;
  section("Objects").children = arena.keep<Record>(translation.objects);
  section("Connections").children = arena.keep<Record>(translation.connections);
  return std::move(translation.warnings);
}

}  // namespace posebake::fbx
