#include "formats/fbx/reader/soundness.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>

#include "formats/fbx/reader/stored_keys.h"

namespace posebake::fbx {
namespace {

bool bears_on_poses(std::string_view type) { return type == "Model" || type.starts_with("Animation"); }

// One zero byte is no hole: in a binary file it parts an object's name from its class.
bool has_hole(const Value& value) { return value.text().find(std::string_view("\0\0", 2)) != std::string_view::npos; }

std::string described(const Object& object) {
  return object.name.empty() ? fmt::format("an {}", object.type)
                             : fmt::format("the {} \"{}\"", object.type, object.name);
}

// How many numbers a property of this type has; 0 if that is not fixed.
size_t numbers_in(std::string_view type) {
  if (type.starts_with("Lcl ") || type == "Vector3D") return 3;
  return type == "enum" || type == "bool" || type == "int" || type == "double" || type == "KTime" ? 1 : 0;
}

class Inspection {
 public:
  explicit Inspection(const Document& document)
      : document_(document),
        root_(document.root()),
        lines_may_be_lost_(!document.binary() && document.written_by_sdk()) {}

  Warnings run() {
    check_properties(root_["GlobalSettings"]);
    for (const Record& definition : root_["Definitions"].children) {
      if (bears_on_poses(definition.text(0))) check_properties(definition["PropertyTemplate"]);
    }
    for (const Object& object : document_.objects()) {
      if (bears_on_poses(object.type)) check_object(object);
      if (lines_may_be_lost_ && object.is("Geometry")) check_shapes(*object.record);
    }
    check_connections();
    if (lines_may_be_lost_) {
      check_nesting(root_);
      check_sections();
      check_counts();
    }
    if (!first_) return {};
    if (found_ > 1) first_->message += fmt::format(" (and {} more)", found_ - 1);
    return {*first_};
  }

 private:
  void note(const Record& record, const std::string& fault) {
    if (found_++ == 0) first_ = document_.sign_of_damage(record, fault);
  }

  void check_for_holes(const Record& record, size_t values) {
    const auto end = record.values.begin() + static_cast<ptrdiff_t>(std::min(values, record.values.size()));
    if (std::any_of(record.values.begin(), end, has_hole)) note(record, "a name has a hole of zero bytes");
  }

  static bool is_whole_property(const Record& property) {
    const std::span<const Value> values = property.values;
    if (property.name != "P" || values.size() < property_value) return false;
    const auto first_number = values.begin() + property_value;
    if (std::any_of(values.begin(), first_number, [](const Value& value) { return value.is_number(); })) return false;
    const std::string_view name = property.text(0), type = property.text(1);
    if ((name.starts_with("Lcl ") || type.starts_with("Lcl ")) && name != type) return false;
    // A user's property may be followed by its limits or its choices.
    const size_t wanted = property.text(property_flags).find('U') == std::string_view::npos ? numbers_in(type) : 0;
    return wanted == 0 ||
           (values.size() == property_value + wanted &&
            std::all_of(first_number, values.end(), [](const Value& value) { return value.is_number(); }));
  }

  void check_properties(const Record& owner) {
    for (const Record& property : owner["Properties70"].children) {
      if (document_.binary()) check_for_holes(property, property_value);
      if (lines_may_be_lost_ && !is_whole_property(property)) {
        note(property, fmt::format("the property \"{}\" is garbled", property.text(0)));
      }
    }
  }

  void check_object(const Object& object) {
    const Record& record = *object.record;
    check_properties(record);
    if (document_.binary()) check_for_holes(record, record.values.size());
    const Object* first = document_.with_id(object.id);
    if (first && first != &object) {
      note(record,
           described(object) + (document_.version() < 7000 ? " is there twice" : " has the id of another object"));
    }
    if (object.is("AnimationCurve") && !has_keys(object) && object["KeyValueFloat"].length() > 0) {
      note(record, "a curve has values and no key times");
    }
    if (lines_may_be_lost_) check_whole(object);
  }

  void require(const Record& owner, std::initializer_list<std::string_view> names) {
    const Properties properties(owner);
    for (const std::string_view name : names) {
      if (!properties.own(name)) note(owner, fmt::format("the property \"{}\" is missing", name));
    }
  }

  void check_for_repeats(const Record& owner) {
    std::set<std::string_view> seen;
    for (const Record& record : owner.children) {
      if (!seen.insert(record.name).second) note(record, fmt::format("{} has {} twice", owner.name, record.name));
    }
  }

  // Where the text of two records has run together, properties end up outside their list.
  void check_nesting(const Record& parent) {
    for (const Record& record : parent.children) {
      if ((record.name == "P" || record.name == "Property") && !parent.name.starts_with("Properties")) {
        note(record, fmt::format("a property lies in {}", parent.name));
      }
      check_nesting(record);
    }
  }

  // Before FBX 7.2 a mesh holds its blend shapes, and so names curves.
  void check_shapes(const Record& mesh) {
    for (const Record& shape : mesh.children) {
      if (shape.name != "Shape") continue;
      check_for_repeats(shape);
      if (shape["Vertices"].length() != 3 * shape["Indexes"].length()) {
        note(shape, fmt::format("the blend shape \"{}\" is garbled", shape.text(0)));
      }
    }
  }

  void check_whole(const Object& object) {
    const Record& record = *object.record;
    if (record.values.size() != 3) note(record, described(object) + " is garbled");
    if (object.is("AnimationCurve")) check_for_repeats(record);
    if (document_.version() < 7000) {
      // With no templates, a node states everything.
      if (object.is("Model") && !object.subtype.starts_with("Camera")) {
        require(record,
                {"Lcl Translation", "Lcl Rotation", "RotationOffset", "RotationPivot", "ScalingOffset", "ScalingPivot",
                 "RotationOrder", "PreRotation", "PostRotation", "RotationActive", "InheritType"});
      }
      return;
    }

    const auto feeds = [&](std::string_view type) {
      return std::any_of(object.targets.begin(), object.targets.end(),
                         [&](const Link& link) { return link.object->is(type); });
    };
    if (object.is("AnimationCurve")) {
      if (object["KeyTime"].values.empty()) note(record, "a curve has no key times");
      if (has_keys(object) && object.targets.empty()) note(record, "a curve is connected to nothing");
    } else if (object.is("AnimationCurveNode") && !object.sources.empty()) {
      const bool drives = std::any_of(object.targets.begin(), object.targets.end(),
                                      [](const Link& link) { return !link.target_property.empty(); });
      if (!drives || !feeds("AnimationLayer")) note(record, "curves lack their connection to a property or a layer");
    } else if (object.is("AnimationLayer") && !object.sources.empty() && !feeds("AnimationStack")) {
      note(record, described(object) + " belongs to no take");
    }
  }

  static bool carries_keys(const Object& object) {
    return object.is("AnimationCurve") || (object.is("AnimationCurveNode") && !object.sources.empty());
  }

  void check_connections() {
    const int64_t scene = root_["Documents"]["Document"]["RootNode"].integer(0);
    std::vector<bool> has_parent(document_.objects().size());
    for (const Record& record : root_["Connections"].children) {
      const Connection connection(record);
      if (document_.binary()) check_for_holes(record, record.values.size());
      if (!connection.well_formed) {
        note(record, "a connection is garbled");
        continue;
      }
      const Object *source = document_.with_id(connection.source), *target = document_.with_id(connection.target);
      const bool to_scene = connection.target == 0 || connection.target == scene;
      if (source && (to_scene || (target && target->is("Model")))) has_parent[document_.index_of(*source)] = true;
      if (source && target) {
        if (lines_may_be_lost_) check_driven_property(record, *source, *target, connection.target_property);
      } else if (source && to_scene) {
        if (carries_keys(*source)) note(record, "keys are connected to the scene itself");
      } else if (const Object* end = source ? source : target; end && bears_on_poses(end->type)) {
        note(record, described(*end) + " is connected to an object that is not there");
      }
    }
    if (lines_may_be_lost_) check_parents(has_parent);
  }

  void check_driven_property(const Record& record, const Object& source, const Object& target, std::string_view name) {
    const bool drives = (source.is("AnimationCurve") && target.is("AnimationCurveNode")) ||
                        (source.is("AnimationCurveNode") && target.is("Model"));
    if (drives && document_.version() >= 7000 && !target.properties.find(name)) {
      note(record, fmt::format("{} has no property \"{}\" to animate", described(target), name));
    }
    if (drives && document_.version() >= 7000 && name.starts_with("Lcl "))
      require(*source.record, {"d|X", "d|Y", "d|Z"});
  }

  // The cameras of a program's own views and the curves that trim a surface hang under nothing.
  void check_parents(const std::vector<bool>& has_parent) {
    for (const Object& object : document_.objects()) {
      const bool may_be_loose = object.subtype.starts_with("Camera") || object.subtype == "NurbsCurve";
      if (object.is("Model") && !may_be_loose && !has_parent[document_.index_of(object)]) {
        note(*object.record, described(object) + " has no parent, not even the scene");
      }
    }
  }

  void check_sections() {
    const bool old = document_.version() < 7000;
    if (old && !root_["Takes"] && !root_["Version5"]) note({}, "it ends before its takes");
    if (old) return;
    require(root_["GlobalSettings"], {"UpAxis", "UpAxisSign", "FrontAxis", "FrontAxisSign", "CoordAxis",
                                      "CoordAxisSign", "UnitScaleFactor", "TimeMode"});
  }

  // Exporters count too few at times, and count kinds of objects that they do not write. These are never too many.
  void check_counts() {
    std::map<std::string_view, int64_t> present;
    for (const Object& object : document_.objects()) ++present[object.type];
    for (const Record& definition : root_["Definitions"].children) {
      const std::string_view type = definition.text(0);
      const int64_t stated = definition["Count"].integer(0);
      if (bears_on_poses(type) && present[type] < stated) {
        note(definition, fmt::format("it has {} of its {} objects of type {}", present[type], stated, type));
      }
    }
  }

  const Document& document_;
  const Record& root_;
  bool lines_may_be_lost_;  // and their loss would show
  std::optional<Diagnostic> first_;
  size_t found_ = 0;
};

}  // namespace

Warnings signs_of_damage(const Document& document) { return Inspection(document).run(); }

}  // namespace posebake::fbx
