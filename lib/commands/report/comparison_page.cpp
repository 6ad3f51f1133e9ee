#include "commands/report/comparison_page.h"

#include <fmt/core.h>

#include <algorithm>

#include "commands/diff/describe.h"
#include "commands/report/page.h"

namespace posebake::page {
namespace {

constexpr size_t most_of_a_kind = 20;

struct ComparedMeshes {
  Model model;
  int wearer = 0;  // the side whose joints the model is bound to
};

ComparedMeshes find_meshes(const Comparison& comparison, Warnings& warnings) {
  for (const int side : {0, 1}) {
    const std::shared_ptr<const Scene>& scene = comparison.sides[side].scene;
    if (!scene) continue;
    try {
      std::vector<std::filesystem::path> files_read;
      Model model = scene->model(warnings, files_read);
      if (!model.meshes.empty()) return {std::move(model), side};
    } catch (const Error& error) {
      warnings.push_back(error.diagnostic());  // the joints alone still show what moved
    }
  }
  return {};
}

// The page pairs joints by name, and partners' names may differ in their namespaces.
Skeleton with_first_names(const Comparison& comparison) {
  Skeleton second = comparison.sides[1].skeleton;
  for (int joint = 0; joint < static_cast<int>(comparison.partners.size()); ++joint) {
    if (comparison.partners[joint] >= 0) second.joints[comparison.partners[joint]].name = comparison.joint_name(joint);
  }
  return second;
}

// Outside its own frames a side holds its end.
void set_side(Page& page, const Figure& figure, const Side& side, int64_t frame) {
  const int64_t row = std::clamp(frame, side.first_frame(), side.last_frame()) - side.first_frame();
  for (int joint = 0; joint < side.skeleton.size(); ++joint)
    page.set_joint(figure, joint, side.recording.joints[joint].at(row));
  const size_t curves = std::min(side.skeleton.curves.size(), side.recording.curves.size());
  for (size_t i = 0; i < curves; ++i)
    page.poses.set(figure.first_curve + static_cast<int>(i), *side.recording.curves[i].at(row));
}

// For each joint of the wearer, what takes a point from its axes to those of its partner, as three columns. Without
// these a mesh is bent on a side that has no joint axes of its own, as a BVH has none.
JsonList axis_changes(const Comparison& comparison, int wearer) {
  if (comparison.axes.empty()) return {};
  const auto rest_of = [&](int side) {
    return to_model_space(comparison.sides[side].skeleton, comparison.sides[side].skeleton.rest_pose());
  };
  const std::vector<ModelJoint> rest[] = {rest_of(0), rest_of(1)};
  std::vector<Affine> changes(rest[wearer].size());
  for (int joint = 0; joint < static_cast<int>(comparison.partners.size()); ++joint) {
    const int pair[] = {joint, comparison.partners[joint]};
    if (pair[1] >= 0)
      changes[pair[wearer]] = inverse(rest[1 - wearer][pair[1 - wearer]].matrix) * rest[wearer][pair[wearer]].matrix;
  }
  return json_list(
      changes, [](const Affine& m) { return JsonList{m.x.x, m.x.y, m.x.z, m.y.x, m.y.y, m.y.z, m.z.x, m.z.y, m.z.z}; });
}

// The joint that the cards would name if this frame were the worst.
int named_joint(const Comparison& comparison, int64_t frame, const FrameDifference& difference) {
  if (difference.error.position > 0) return comparison.worst_joint(frame, &JointError::position);
  return difference.error.rotation > 0 ? comparison.worst_joint(frame, &JointError::rotation) : difference.joint;
}

void add_differences(const Comparison& comparison, Page& page) {
  const auto add = [&](Severity severity, const char* code, std::string message, std::optional<FrameRange> frames) {
    page.add_finding({{code, {}, std::move(message)}, severity, {}, frames});
  };
  const Severity verdict = comparison.same() ? Severity::note : Severity::error;
  std::string summary;
  for (const std::string& line : describe(comparison)) summary += (summary.empty() ? "" : "\n") + line;
  const std::optional<int64_t> first = comparison.first_differing_frame();
  add(verdict, "summary", summary, first ? std::optional(FrameRange{*first, *first}) : std::nullopt);

  const auto add_peak = [&](const char* code, const Peak& peak, double factor, const char* unit) {
    if (peak.joint < 0) return;
    add(verdict, code, fmt::format("{:.4g}{} at \"{}\"", peak.error * factor, unit, comparison.joint_name(peak.joint)),
        FrameRange{peak.frame, peak.frame});
  };
  add_peak("worst position", comparison.position, 1000, " mm");
  add_peak("worst rotation", comparison.rotation, 1, " degrees");
  if (comparison.scales_differ()) add_peak("worst scale", comparison.scale, 100, "%");

  const auto some = [](const auto& all) { return std::span(all).first(std::min(all.size(), most_of_a_kind)); };
  for (const FrameSpan& range : some(comparison.ranges)) {
    const auto frames =
        std::span(comparison.frames).subspan(range.first - comparison.first_frame, range.last - range.first + 1);
    JointError most;
    for (const FrameDifference& frame : frames) {
      most = {std::max(most.position, frame.error.position), std::max(most.rotation, frame.error.rotation)};
    }
    add(Severity::warning, "poses differ",
        fmt::format("by up to {:.4g} mm and {:.4g} degrees", most.position * 1000, most.rotation),
        FrameRange{range.first, range.last});
  }
  for (const CurveDifference& curve : some(comparison.curves)) {
    add(Severity::warning, "curve differs", fmt::format("{} by {:.4g}", curve.name, curve.error),
        FrameRange{curve.worst_frame, curve.worst_frame});
  }
  for (const int side : {0, 1}) {
    for (const RecordedEvent& event : some(comparison.only[side].events)) {
      add(Severity::warning, "event",
          fmt::format("{} {} of {} is only in {}", event.type, event.name, event.node, comparison.sides[side].name),
          FrameRange{event.frame, event.frame});
    }
  }
}

}  // namespace
}  // namespace posebake::page

namespace posebake {

void write_comparison_page(Comparison comparison, const std::array<std::string, 2>& names, OutputFile& out,
                           Warnings& warnings, const Model* model) {
  page::require_bundle();
  auto& [a, b] = comparison.sides;
  a.name = names[0];
  b.name = names[1];
  const bool overlap = !comparison.frames.empty();
  const int64_t first = overlap ? comparison.first_frame : a.first_frame();
  const int64_t frames = overlap ? static_cast<int64_t>(comparison.frames.size()) : a.recording.frames;
  const page::ComparedMeshes compared_meshes =
      model != nullptr ? page::ComparedMeshes{.wearer = 1} : page::find_meshes(comparison, warnings);
  page::Page page({a.name, "against " + b.name, comparison.frame_rate, first, frames},
                  model != nullptr ? model : &compared_meshes.model);
  const page::Figure figures[] = {page.add_figure(a.name, a.skeleton),
                                  page.add_figure(b.name, page::with_first_names(comparison))};

  const int beyond = page.add_plot("Difference", "past the tolerance", "bool", {.peak = true});
  const int position = page.add_plot("Difference", "position error", "mm", {.peak = true});
  const int rotation = page.add_plot("Difference", "rotation error", "°", {.peak = true});
  const int scale = !comparison.scales_differ() ? -1 : page.add_plot("Difference", "scale error", "%", {.peak = true});
  const int worst = page.signals.add({.step = 1, .blank = -1});
  for (int64_t row = 0; row < frames; ++row) {
    for (const int side : {0, 1}) page::set_side(page, figures[side], comparison.sides[side], first + row);
    const FrameDifference difference = overlap ? comparison.frames[row] : FrameDifference{};
    page.signals.set(beyond, difference.differs ? 1 : 0);
    page.signals.set(position, difference.error.position * 1000);
    page.signals.set(rotation, difference.error.rotation);
    if (scale >= 0) page.signals.set(scale, difference.error.scale * 100);
    page.signals.set(worst, page::named_joint(comparison, first + row, difference));
    page.end_frame();
  }
  page::add_differences(comparison, page);

  const Peak& peak = comparison.position.joint >= 0 ? comparison.position : comparison.rotation;
  JsonObject details;
  details.add("openAt", peak.joint >= 0 ? peak.frame : first).add("wearer", compared_meshes.wearer);
  details.add("axisChanges", page::axis_changes(comparison, compared_meshes.wearer));
  page.write(details.add("worstJoint", worst), out);
  for (const std::string& note : page.notes) warnings.push_back({"page-note", {}, note});
}

}  // namespace posebake
