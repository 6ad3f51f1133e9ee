#include "commands/report/page.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "commands/report/meshes.h"

namespace posebake::page {
namespace {

// Before deflating. Even if that gained nothing, both would fit 25 MB in base 64. A model takes up to half of the
// first.
constexpr size_t pose_budget = 13'000'000;
constexpr size_t signal_budget = 4'500'000;
constexpr int joint_columns = 10;
constexpr std::string_view data_mark = "<!--data-->";

// The largest part of a scale, by which steps are sized so that a rig in centimetres is as exact as one in metres.
double size_of(const Vec3& scale) { return std::clamp(largest_part(scale), 1e-6, 1e6); }

}  // namespace

void require_bundle() {
  if (!bundled_html().empty()) return;
  throw Error({}, "this posebake was built without its HTML page, which needs packages from npm",
              "install Node.js and npm, then build again after cmake -B build -DPOSEBAKE_REPORT_PAGE=ON");
}

std::string_view html_before_data() { return bundled_html().substr(0, bundled_html().find(data_mark)); }
std::string_view html_after_data() { return bundled_html().substr(html_before_data().size() + data_mark.size()); }

std::string data_block(std::string_view id, std::string_view bytes) {
  return fmt::format("<script type=\"application/octet-stream\" id=\"{}\">{}</script>\n", id, packed(bytes));
}

Page::Page(Heading heading, const Model* model)
    : heading_(std::move(heading)),
      model_(describe_model(model != nullptr ? *model : Model{}, payload_, notes)),
      poses(pose_budget - std::min(payload_.bytes().size(), pose_budget / 2)),
      signals(signal_budget) {}

Figure Page::add_figure(std::string_view name, const Skeleton& skeleton) {
  const std::vector<ModelJoint> rest = to_model_space(skeleton, skeleton.rest_pose());
  Figure figure{.placement = poses.add({metre_step}, 3)};
  poses.add({unit_step}, 3);
  figure.first_joint = poses.add({.step = unit_step, .blank = 1}) + 1;
  for (const Joint& joint : skeleton.joints) {
    poses.add({metre_step / (joint.parent < 0 ? 1 : size_of(rest[joint.parent].scale))}, 3);
    poses.add({unit_step}, 4);
    poses.add({unit_step * size_of(joint.rest.scale)}, 3);
  }
  figure.first_curve = poses.add({unit_step}, static_cast<int>(skeleton.curves.size()));

  const auto joint_json = [](const Joint& joint) {
    return JsonObject().add("name", joint.name).add("parent", joint.parent);
  };
  JsonObject out;
  out.add("name", name).add("joints", json_list(skeleton.joints, joint_json));
  out.add("curves", json_list(skeleton.curves, [](const NamedCurve& curve) { return curve.name; }));
  out.add("firstJoint", figure.first_joint).add("firstCurve", figure.first_curve);
  figures_.emplace_back(out.add("placement", figure.placement));
  return figure;
}

void Page::set_vector(int pose_column, const Vec3& vector) {
  for (int axis = 0; axis < 3; ++axis) poses.set(pose_column + axis, vector[axis]);
}

void Page::set_rotation(int column, const Quat& rotation) {
  set_vector(column, rotation.axis_part());
  poses.set(column + 3, rotation.w);
}

void Page::set_joint(const Figure& figure, int joint, const Transform& local) {
  const int column = figure.first_joint + joint * joint_columns;
  set_vector(column, local.translation);
  set_rotation(column + 3, local.rotation);
  set_vector(column + 7, local.scale);
}

void Page::set_placement(const Figure& figure, const Placement& placement) {
  set_vector(figure.placement, placement.position);
  set_rotation(figure.placement + 3, placement.rotation);
}

int Page::add_plot(std::string_view group, std::string_view name, std::string_view kind, const Table::Column& column,
                   const std::vector<std::string>& parts) {
  const int first = signals.add(column, std::max(static_cast<int>(parts.size()), 1));
  JsonObject plot;
  plot.add("group", group).add("name", name).add("kind", kind).add("parts", json_list(parts));
  plots_.emplace_back(plot.add("signal", first));
  return first;
}

void Page::add_finding(const Finding& finding) {
  // A file's name alone, so that the page does not depend on the folder that it was made from.
  const std::string file = std::filesystem::path(finding.place.file_name()).filename().string();
  JsonObject out;
  out.add("severity", name_of(finding.severity)).add("code", finding.code).add("message", finding.message);
  out.add("remedy", finding.remedy).add("node", finding.node);
  out.add("place", finding.place.line > 0 ? fmt::format("{}:{}", file, finding.place.line) : file);
  if (finding.frames) out.add("frames", json_list(std::array{finding.frames->first, finding.frames->last}));
  findings_.emplace_back(out);
}

void Page::end_frame() {
  poses.end_row();
  signals.end_row();
}

void PageData::write(OutputFile& out) const {
  require_bundle();
  out.write(html_before_data());
  out.write(blocks(""));
  out.write(html_after_data());
}

std::string PageData::blocks(std::string_view suffix) const {
  const std::string first = data_block(fmt::format("description{}", suffix), compact_json(description));
  return first + data_block(fmt::format("payload{}", suffix), payload);
}

PageData Page::finish(JsonObject details) {
  for (const auto& [table, what] : {std::pair{&poses, "Poses"}, {&signals, "Values and weights"}}) {
    if (table->stride() == 1) continue;
    notes.push_back(fmt::format(
        "{} were downsampled to one frame in {} to keep the page small. A part of the run, cut with --from and --to, "
        "shows every frame.",
        what, table->stride()));
  }
  const Vec3& forward = heading_.facing.forward;
  details.add("title", heading_.title).add("subtitle", heading_.subtitle).add("version", POSEBAKE_VERSION);
  details.add("fps", heading_.frame_rate.per_second()).add("firstFrame", heading_.first_frame);
  details.add("frames", heading_.frames).add("forward", json_list(std::array{forward.x, forward.y, forward.z}));
  details.add("model", model_).add("figures", figures_).add("plots", plots_);
  details.add("findings", findings_).add("notes", json_list(notes));
  details.add("poses", poses.describe(payload_)).add("signals", signals.describe(payload_));
  return {std::move(details), payload_.bytes()};
}

}  // namespace posebake::page
