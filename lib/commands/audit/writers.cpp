#include "commands/audit/writers.h"

#include <fmt/core.h>

#include <sstream>
#include <utility>

#include "base/text.h"
#include "commands/audit/limits.h"
#include "commands/check/formats.h"
#include "math/facing.h"
#include "text/xml.h"

namespace posebake::audit {
namespace {

// To so many parts of 1, and with no negative zero.
double to_nearest(double value, double parts) { return std::round(value * parts) / parts + 0.0; }

std::optional<double> to_nearest(std::optional<double> value, double parts) {
  return value ? std::optional(to_nearest(*value, parts)) : std::nullopt;
}

// A clip's measures in the units that are printed, to the digits that mean something.
struct Printed {
  explicit Printed(const ClipAudit& clip)
      : duration(to_nearest(clip.duration, 1e6)),
        fps(to_nearest(clip.fps, 1e3)),
        seam_millimetres(to_nearest(1000 * clip.seam_metres, 100)),
        seam_degrees(to_nearest(clip.seam_degrees, 100)),
        speed(to_nearest(length(clip.velocity), 1e3)),
        direction(math::normalize_angle(to_nearest(Facing{}.rotator_of(clip.velocity).y, 10))),
        slide(to_nearest(clip.slide, 1e3)) {
    if (clip.below_floor) below_floor = to_nearest(1000 * *clip.below_floor, 10);
  }

  double duration;
  std::optional<double> fps;
  double seam_millimetres, seam_degrees, speed, direction;
  std::optional<double> slide, below_floor;
};

std::string codes_among(const Findings& findings) {
  std::vector<std::string> codes;
  for (const Finding& finding : findings) {
    const std::string code(finding.code);
    if (std::ranges::count(codes, code) == 0) codes.push_back(code);
  }
  return listed(codes);
}

class TableWriter : public Writer {
 public:
  explicit TableWriter(TextSink out) : out_(std::move(out)) {}

  void add(const FileAudit& file) override {
    for_each_finding(file, [&](const Finding& finding, const ClipAudit*) {
      if (finding.severity != Severity::error) findings_.add(finding.render(name_of(finding.severity)));
    });
    if (file.clips.empty()) return;
    constexpr const char* row = "{:>7} {:>6} {:>4} {:>7} {:>5} {:>6} {:>9} {:>6} {:>8}  {}\n";
    std::string text;
    if (!std::exchange(has_heading_, true))
      text =
          fmt::format(row, "seconds", "fps", "loop", "seam mm", "deg", "m/s", "direction", "slide", "contacts", "clip");
    for (const ClipAudit& clip : file.clips) {
      const Printed its(clip);
      const auto cell = [](std::optional<double> value, int decimals) {
        return value ? fmt::format("{:.{}f}", *value, decimals) : "-";
      };
      size_t contacts = 0;
      for (const ClipAudit::Foot& foot : clip.feet) contacts += foot.contacts.size();
      const std::string codes = codes_among(findings_of(file, clip));
      text += fmt::format(row, cell(its.duration, 2), its.fps ? fmt::format("{:.4g}", *its.fps) : "-",
                          clip.loops ? "yes" : "no", cell(its.seam_millimetres, 1), cell(its.seam_degrees, 1),
                          fmt::format("{:.2f}{}", its.speed, clip.in_place ? '*' : ' '),
                          its.speed > 0 ? cell(to_nearest(its.direction, 1), 0) : "-", cell(its.slide, 2),
                          clip.feet.empty() ? "-" : fmt::format("{}", contacts),
                          printable(fmt::format("{}#{}{}{}", file.path, clip.take, codes.empty() ? "" : "  ", codes)));
      has_gait_in_place_ = has_gait_in_place_ || clip.in_place;
    }
    out_(text);
  }

  void finish() override {
    if (has_gait_in_place_) out_("* in place: the speed is what its planted feet imply\n");
    findings_.pour(out_);
  }

 private:
  TextSink out_;
  Spool findings_;
  bool has_heading_ = false, has_gait_in_place_ = false;
};

// A JSON list that is written an item a line.
class JsonLines {
 public:
  std::string next(const JsonValue& item) {
    return fmt::format("{}\n  {}", std::exchange(is_empty_, false) ? "" : ",", compact_json(item));
  }

 private:
  bool is_empty_ = true;
};

class JsonWriter : public Writer {
 public:
  explicit JsonWriter(TextSink out) : out_(std::move(out)) { out_("{\"clips\": ["); }

  void add(const FileAudit& file) override {
    for (const ClipAudit& clip : file.clips) out_(clips_.next(clip_json(file, clip)));
    for_each_finding(file, [&](const Finding& finding, const ClipAudit* clip) {
      spool_.add(
          findings_.next(finding_json(finding).add("take", clip != nullptr ? JsonValue(clip->take) : JsonValue())));
    });
  }

  void finish() override {
    out_("\n], \"findings\": [");
    spool_.pour(out_);
    out_("\n]}\n");
  }

 private:
  TextSink out_;
  JsonLines clips_, findings_;
  Spool spool_;
};

class SarifWriter : public Writer {
 public:
  explicit SarifWriter(TextSink out) : out_(std::move(out)) {
    // JSON never holds a raw line end, so that is where the results go.
    const std::string log = compact_json(sarif_log("audit", kinds(), JsonList{RawJson{"\n"}}));
    out_(log.substr(0, log.find('\n')));
    ending_ = log.substr(log.find('\n')) + '\n';
  }

  void add(const FileAudit& file) override {
    for_each_finding(
        file, [&](const Finding& finding, const ClipAudit*) { out_(results_.next(sarif_result(finding, file.path))); });
  }
  void finish() override { out_(ending_); }

 private:
  TextSink out_;
  JsonLines results_;
  std::string ending_;
};

class CsvWriter : public Writer {
 public:
  explicit CsvWriter(TextSink out) : out_(std::move(out)) {
    out_(
        "file,take,duration,fps,loop,seam_millimetres,seam_degrees,speed,direction,in_place,slide,"
        "below_floor_millimetres,missing_joints,extra_joints,worst_frame,findings\n");
  }

  void add(const FileAudit& file) override {
    const auto cell = [](std::optional<double> value) { return value ? fmt::format("{}", *value) : ""; };
    if (file.clips.empty() && !file.findings.empty())
      out_(fmt::format("{},,,,,,,,,,,,,,,{}\n", csv_cell(file.path), csv_cell(codes_among(file.findings))));
    for (const ClipAudit& clip : file.clips) {
      const Printed its(clip);
      out_(fmt::format("{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{}\n", csv_cell(file.path), csv_cell(clip.take),
                       its.duration, cell(its.fps), clip.loops, its.seam_millimetres, its.seam_degrees, its.speed,
                       its.direction, clip.in_place, cell(its.slide), cell(its.below_floor), file.missing_joints.size(),
                       file.extra_joints.size(), clip.worst_frame, csv_cell(codes_among(findings_of(file, clip)))));
    }
  }

 private:
  TextSink out_;
};

// A test case for each clip, and one for a file that has findings of its own.
class JunitWriter : public Writer {
 public:
  explicit JunitWriter(TextSink out) : out_(std::move(out)) {}

  void add(const FileAudit& file) override {
    if (!file.findings.empty()) add_case(file.path, file.findings);
    for (const ClipAudit& clip : file.clips) add_case(fmt::format("{}#{}", file.path, clip.take), clip.findings);
  }

  void finish() override {
    out_(fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite name=\"posebake audit\" {0}>\n",
        fmt::format(R"(tests="{}" failures="{}" errors="{}")", tests_, failures_, errors_)));
    cases_.pour(out_);
    out_("  </testsuite>\n</testsuites>\n");
  }

 private:
  void add_case(const std::string& name, const Findings& findings) {
    pugi::xml_document document;
    pugi::xml_node test = document.append_child("testcase");
    test.append_attribute("classname") = "posebake.audit";
    test.append_attribute("name") = xml_line(name).c_str();
    ++tests_;
    if (!findings.empty()) {
      const Finding& gravest = *std::ranges::max_element(findings, {}, &Finding::severity);
      const bool is_error = gravest.severity == Severity::error, fails = gravest.severity == Severity::warning;
      pugi::xml_node outcome = test.append_child(is_error ? "error" : fails ? "failure" : "system-out");
      if (is_error || fails) outcome.append_attribute("message") = xml_line(gravest.headline()).c_str();
      std::string lines;
      for (const Finding& finding : findings)
        lines += fmt::format("{}: {}\n  {}\n", name_of(finding.severity), xml_line(finding.headline()),
                             xml_line(finding.remedy));
      outcome.text() = lines.c_str();
      errors_ += is_error ? 1 : 0;
      failures_ += fails ? 1 : 0;
    }
    std::ostringstream text;
    test.print(text, "  ", pugi::format_default, pugi::encoding_utf8, 2);
    cases_.add(text.str());
  }

  TextSink out_;
  Spool cases_;
  size_t tests_ = 0, failures_ = 0, errors_ = 0;
};

}  // namespace

std::unique_ptr<Writer> table_writer(TextSink out) { return std::make_unique<TableWriter>(std::move(out)); }
std::unique_ptr<Writer> json_writer(TextSink out) { return std::make_unique<JsonWriter>(std::move(out)); }
std::unique_ptr<Writer> csv_writer(TextSink out) { return std::make_unique<CsvWriter>(std::move(out)); }
std::unique_ptr<Writer> junit_writer(TextSink out) { return std::make_unique<JunitWriter>(std::move(out)); }
std::unique_ptr<Writer> sarif_writer(TextSink out) { return std::make_unique<SarifWriter>(std::move(out)); }

JsonObject clip_json(const FileAudit& file, const ClipAudit& clip) {
  const Printed its(clip);
  JsonObject contacts, out;
  const auto times = [](const Gait::Interval& each) {
    return JsonList{to_nearest(each.start, 1e6), to_nearest(each.end, 1e6)};
  };
  for (const ClipAudit::Foot& foot : clip.feet) contacts.add(foot.joint, json_list(foot.contacts, times));
  out.add("file", file.path)
      .add("take", clip.take)
      .add("duration", its.duration)
      .add("fps", its.fps)
      .add("loop", clip.loops);
  out.add("seam", JsonObject().add("millimetres", its.seam_millimetres).add("degrees", its.seam_degrees));
  out.add("speed", its.speed).add("direction", its.direction).add("in_place", clip.in_place);
  out.add("contacts", std::move(contacts)).add("slide", its.slide).add("below_floor_millimetres", its.below_floor);
  out.add("missing_joints", json_list(file.missing_joints)).add("extra_joints", json_list(file.extra_joints));
  out.add("worst_frame", clip.worst_frame);
  return out;
}

Findings findings_of(const FileAudit& file, const ClipAudit& clip) {
  Findings all = file.findings;
  all.insert(all.end(), clip.findings.begin(), clip.findings.end());
  return all;
}

void for_each_finding(const FileAudit& file, const std::function<void(const Finding&, const ClipAudit*)>& visit) {
  for (const Finding& finding : file.findings) visit(finding, nullptr);
  for (const ClipAudit& clip : file.clips) {
    for (const Finding& finding : clip.findings) visit(finding, &clip);
  }
}

}  // namespace posebake::audit
