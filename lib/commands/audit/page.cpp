#include "commands/report/page.h"

#include <fmt/core.h>

#include "commands/audit/subject.h"
#include "commands/audit/writers.h"
#include "commands/check/formats.h"
#include "text/encoding.h"

// The report page with the data of many clips, of which it opens one at a time. web/clip_list.ts reads the list.
namespace posebake::audit {
namespace {

// The feet's rows of the timeline.
class FootPlots {
 public:
  FootPlots(const Subject& subject, const ClipAudit& clip, page::Page& page) : gait_(subject.gait), page_(page) {
    if (gait_.contacts.support.empty()) return;
    for (const ClipAudit::Foot& foot : clip.feet) planted_.push_back(page.add_plot("Feet", foot.joint, "bool", {}));
    slide_ = page.add_plot("Feet", "slide", "m/s", {.step = 1e-3, .peak = true});
  }

  void show(double time) const {
    if (planted_.empty()) return;
    const size_t step = std::upper_bound(gait_.times.begin() + 1, gait_.times.end() - 1, time + time_tolerance) -
                        gait_.times.begin() - 1;
    for (size_t foot = 0; foot < planted_.size(); ++foot)
      page_.signals.set(planted_[foot], gait_.contacts.planted[foot][step] ? 1 : 0);
    const double seconds = gait_.times[step + 1] - gait_.times[step];
    page_.signals.set(slide_, slide_in_step(gait_.times, gait_.paths, gait_.contacts, step) / seconds);
  }

 private:
  const Gait& gait_;
  page::Page& page_;
  std::vector<int> planted_;
  int slide_ = 0;
};

class PageWriter : public Writer {
 public:
  explicit PageWriter(TextSink out) : out_(std::move(out)) {
    out_(page::html_before_data());
    out_("<nav id=\"clips\" aria-label=\"Clips\"></nav>\n");
  }

  void add(const FileAudit& file) override {
    if (file.clips.empty() && !file.findings.empty()) add_entry(JsonObject().add("file", file.path), file.findings);
    for (const ClipAudit& clip : file.clips) {
      add_entry(clip_json(file, clip).add("blocks", clip.page_id), findings_of(file, clip));
      out_(clip.page_data);
    }
  }

  void finish() override { out_(page::html_after_data()); }

 private:
  void add_entry(JsonObject entry, const Findings& findings) const {
    entry.add("findings", json_list(findings, finding_json));
    out_(fmt::format("<data value=\"{}\"></data>\n", to_base64(compact_json(std::move(entry)))));
  }

  TextSink out_;
};

}  // namespace

std::string page_data_of(const Subject& subject, const ClipAudit& clip) {
  constexpr int64_t most_frames = 900;
  const Skeleton& skeleton = subject.figure.skeleton;
  const int64_t all = subject.frame_at(clip.duration) + 1, frames = std::min(all, most_frames);
  const int64_t first = std::clamp<int64_t>(clip.worst_frame - frames / 2, 0, all - frames);
  const FrameRate rate{subject.rate, 1};
  page::Page page({clip.take, subject.place.file_name(), rate, first, frames}, nullptr);
  if (frames < all) page.notes.push_back(fmt::format("Of this clip's {} frames, the page has {}.", all, frames));

  // Cameras and controls would draw the view away from the body.
  Skeleton shown;
  std::vector<int> sources, shown_of(skeleton.joints.size(), -1);
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    const int end = skeleton.branch_end(joint);
    const std::vector<bool>& in_body = subject.figure.legs.in_body;
    if (std::find(in_body.begin() + joint, in_body.begin() + end, true) == in_body.begin() + end) continue;
    shown_of[joint] = shown.size();
    Joint& copy = shown.joints.emplace_back(skeleton.joints[joint]);
    if (copy.parent >= 0) copy.parent = shown_of[copy.parent];
    sources.push_back(joint);
  }
  const page::Figure figure = page.add_figure(clip.take, shown);
  const FootPlots feet(subject, clip, page);
  for (int64_t frame = first; frame < first + frames; ++frame) {
    const double time = std::min(rate.time_of(frame), clip.duration);
    for (int joint = 0; joint < shown.size(); ++joint)
      page.set_joint(figure, joint, subject.take.joints[sources[joint]].at(time, shown.joints[joint].rest));
    feet.show(time);
    page.end_frame();
  }
  return page.finish(JsonObject().add("openAt", clip.worst_frame)).blocks(clip.page_id);
}

std::unique_ptr<Writer> page_writer(TextSink out) { return std::make_unique<PageWriter>(std::move(out)); }

}  // namespace posebake::audit
