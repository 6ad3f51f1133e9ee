#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "formats/fbx/reader/document.h"
#include "formats/fbx/reader/version6.h"

// A take lists objects, each object has a channel for each animated property, and a vector's channel has one for each
// component. Translation, rotation and scale lie one level deeper, in a channel "Transform".
namespace posebake::fbx {
namespace {

class TakeTranslator {
 public:
  TakeTranslator(Translation& translation, Record& take)
      : out_(translation), file_(translation.file), take_(take), layer_(out_.new_id()) {}

  void run() {
    add_stack();
    for (Record& animated : take_.children) {
      if (animated.children.empty()) continue;
      object_ = out_.id_of(animated.text(0));
      if (animated.name == "Model" && out_.type_of(object_).empty()) {
        doubt(animated, "animates a node that is not there");
      }
      if (!out_.type_of(object_).empty()) add_channels(animated);
    }
    const auto is_translated = [](const Record& record) { return !record.children.empty(); };
    take_.children = {take_.children.begin(),
                      std::remove_if(take_.children.begin(), take_.children.end(), is_translated)};
  }

 private:
  void doubt(const Record& record, std::string_view fault) {
    out_.warn(file_.sign_of_damage(record, fmt::format("the take \"{}\" {}", file_.decoded(take_.text(0)), fault)));
  }

  std::span<Record> with_properties(std::span<Record> properties) const {
    return out_.arena.keep({Record{.name = "Properties70", .children = properties}});
  }

  void add_stack() {
    const Record &local = take_["LocalTime"], &reference = take_["ReferenceTime"];
    const std::span<Record> times = out_.arena.keep({out_.number_property("LocalStart", local.number(0)),
                                                     out_.number_property("LocalStop", local.number(1)),
                                                     out_.number_property("ReferenceStart", reference.number(0)),
                                                     out_.number_property("ReferenceStop", reference.number(1))});
    if (local ? local.values.size() != 2 : bool(reference)) doubt(take_, "has no start and end");
    const int64_t stack = out_.new_id();
    out_.add_object("AnimationStack", stack, take_.text(0), "", take_.line, with_properties(times));
    out_.add_object("AnimationLayer", layer_, "", "", take_.line, {});
    out_.connect(layer_, stack, take_.line);
  }

  void add_channels(Record& animated) {
    for (Record& channel : animated.children) {
      if (channel.name == "Version") continue;
      if (channel.name != "Channel") {
        not_honoured(channel);
      } else if (channel.text(0) == "Transform") {
        add_transform(channel);
      } else {
        add_property(channel, channel.text(0));
      }
    }
  }

  void add_transform(Record& transform) {
    constexpr std::array<std::string_view, 3> letters{"T", "R", "S"};
    constexpr std::array<std::string_view, 3> properties{"Lcl Translation", "Lcl Rotation", "Lcl Scaling"};
    for (Record& channel : transform.children) {
      if (channel.name != "Channel") continue;
      const auto index = std::find(letters.begin(), letters.end(), channel.text(0)) - letters.begin();
      if (index == std::ssize(letters)) {
        doubt(channel, "has another channel than T, R and S in a transform");
        continue;
      }
      check_axes(channel);
      if (file_.written_by_sdk() && channel["LayerType"].integer(0, index + 1) != index + 1) {
        doubt(channel, "has a channel that begins as one and ends as another");
      }
      add_property(channel, properties[index]);
    }
  }

  void check_axes(const Record& channel) {
    std::vector<std::string_view> parts;
    for (const Record& part : channel.children) {
      if (part.name == "Channel") parts.push_back(part.text(0));
    }
    if (file_.written_by_sdk() && !std::ranges::equal(parts, axes)) {
      doubt(channel, fmt::format("has other channels than X, Y and Z in \"{}\"", channel.text(0)));
    }
  }

  // MotionBuilder's layers and time warps would be among these.
  void check_for_unknown_records(const Record& channel) {
    constexpr std::array<std::string_view, 9> known{
        "Channel",           "Default",           "KeyVer", "KeyCount", "Key", "Color", "LayerType",
        "Pre-Extrapolation", "Post-Extrapolation"};
    for (const Record& record : channel.children) {
      if (std::find(known.begin(), known.end(), record.name) == known.end()) not_honoured(record);
    }
  }

  void not_honoured(const Record& record) {
    out_.warn({"not-honoured", file_.place(record),
               fmt::format("the record {} in the take {} is not honoured", in_quotes(record.name),
                           in_quotes(file_.decoded(take_.text(0)))),
               "export as FBX 2011 or later, or bake the animation on export"});
  }

  void add_property(Record& channel, std::string_view property) {
    if (!seen_.emplace(object_, property).second) doubt(channel, "animates one property twice");
    const int64_t curve_node = out_.new_id();
    const int line = channel.line;
    std::vector<Record> defaults;
    if (channel["Channel"]) {
      check_for_unknown_records(channel);
      for (Record& part : channel.children) {
        const auto axis = std::find(axes.begin(), axes.end(), part.text(0)) - axes.begin();
        if (part.name == "Channel" && axis < std::ssize(axes)) add_component(part, axis, curve_node, defaults);
      }
    } else {
      add_component(channel, 0, curve_node, defaults);
    }
    out_.add_object("AnimationCurveNode", curve_node, "", "", line, with_properties(out_.arena.keep<Record>(defaults)));
    out_.connect(curve_node, layer_, line);
    out_.connect(curve_node, out_.owner_of(object_, property), line, property);
  }

  void add_component(Record& channel, size_t axis, int64_t curve_node, std::vector<Record>& defaults) {
    constexpr std::array<std::string_view, 3> components{"d|X", "d|Y", "d|Z"};
    check_for_unknown_records(channel);
    const Record& held = channel["Default"];
    if (held.values.size() == 1 && held.values[0].is_number()) {
      defaults.push_back(out_.number_property(components[axis], held.number(0)));
    } else if (held) {
      doubt(channel, "has a channel whose default is not a number");
    }
    if (!channel["Key"]) {
      const Record& count = channel["KeyCount"];
      const bool none_stated = count.values.size() == 1 && count.integer(0, 1) == 0;
      if ((count || channel["KeyVer"]) && !none_stated) doubt(channel, "has a channel whose keys are missing");
      return;
    }
    const int64_t curve = out_.new_id();
    out_.add_object("AnimationCurve", curve, "", "", channel.line, channel.children);
    out_.connect(curve, curve_node, channel.line, components[axis]);
  }

  static constexpr std::array<std::string_view, 3> axes{"X", "Y", "Z"};

  Translation& out_;
  const File& file_;
  Record& take_;
  int64_t layer_;
  int64_t object_ = 0;
  std::set<std::pair<int64_t, std::string_view>> seen_;
};

}  // namespace

void translate_takes(Record& takes, Translation& translation) {
  for (Record& take : takes.children) {
    if (take.name == "Take") TakeTranslator(translation, take).run();
  }
}

}  // namespace posebake::fbx
