#include "commands/audit/audit.h"

#include <fmt/core.h>

#include <list>

#include "base/text.h"
#include "commands/audit/writers.h"
#include "commands/report/page.h"
#include "commands/retarget/sources.h"
#include "formats/import.h"
#include "formats/scene/source_space.h"
#include "pipeline/summary.h"
#include "project/input_survey.h"
#include "running.h"
#include "text/wording.h"
#include "text/yaml.h"

namespace posebake::cli {
namespace {

// The file of limits, with what the options say in place of its keys.
Value written_limits(const Arguments& arguments) {
  std::vector<Value::Entry> entries;
  const auto set = [&](const char* option, std::string key, Value value) {
    entries.push_back({Value::scalar(std::move(key), Place::of_file(option)), std::move(value)});
  };
  for (const std::string& setting : arguments.all("--limit")) {
    const size_t equals = setting.find('=');
    if (equals == std::string::npos) {
      throw Error(Place::of_file("--limit"), fmt::format("\"{}\" has no value", shortened(setting)),
                  "write KEY=VALUE, as in --limit seam_millimetres=5");
    }
    set("--limit", setting.substr(0, equals), parse_argument("--limit", setting.substr(equals + 1)));
  }
  if (arguments.has("--fps")) set("--fps", "fps", arguments.value("--fps"));
  if (arguments.has("--strict")) set("--strict", "strict", Value::scalar("true", {}));
  Value limits = arguments.has("--limits") ? read_yaml(arguments.text("--limits")) : Value::map({}, {});
  for (Value::Entry& entry : entries) limits = limits.overridden_by(Value::map({std::move(entry)}, {}));
  return limits;
}

// Empty if there is none.
std::filesystem::path audit_skeleton_of(const Arguments& arguments, const Value& limits) {
  const Value* written = limits.find("skeleton");
  if (arguments.has("--skeleton") || written == nullptr || written->is_null()) return arguments.text("--skeleton");
  return std::filesystem::path(written->place().file_name()).parent_path() / written->text();
}

audit::Request audit_request_of(const Arguments& arguments) {
  const Value limits = written_limits(arguments);
  audit::Request request{.takes = arguments.all("--take"),
                         .import = import_options_of(arguments),
                         .limits = audit::Limits(limits),
                         .with_page_data = arguments.has("--html")};
  for (const std::string& code : arguments.all("--silence")) request.limits.silence(parse_argument("--silence", code));
  const std::filesystem::path skeleton = audit_skeleton_of(arguments, limits);
  for (SourceScene& source : find_source_scenes(arguments.all("FILE"), skeleton, {}))
    request.files.push_back(std::move(source.path));
  run_files().add_inputs(request.files);
  survey_scenes(run_files(), request.files, request.import);
  if (skeleton.empty()) return request;
  // A unit or an axis is about the clips, and about a skeleton that states none.
  request.skeleton = import_as_stated(skeleton, request.import);
  if (request.skeleton->space_is_guessed) request.skeleton = in_source_space(request.skeleton, request.import.space);
  survey_scenes(run_files(), {skeleton}, request.import);
  return request;
}

// CI reads an old or an empty report as a pass. So this one is opened last, and says what stopped a run that fails.
class JunitReport {
 public:
  explicit JunitReport(const Arguments& arguments) : name_(arguments.text("FILE")) {
    if (!arguments.has("--junit")) return;
    output_ = add_output(arguments, "--junit", "xml");
    writer_ = audit::junit_writer([this](std::string_view text) { file_->write(text); });
  }

  void add(const audit::FileAudit& file) {
    if (writer_) writer_->add(file);
  }

  void commit() {
    if (!writer_) return;
    file_ = std::make_unique<OutputFile>(run_files(), output_);
    writer_->finish();
    file_->commit();
  }

  void fail(const Error& error) const {
    if (!writer_ || file_) return;
    try {
      write_file(run_files(), output_, junit_xml(results_of_error("audit", name_, error)));
    } catch (const Error& unwritten) {
      if (std::string_view(unwritten.what()) != error.what()) print_diagnostic(unwritten.diagnostic(), "error");
    }
  }

 private:
  std::string name_;
  Output output_;
  std::unique_ptr<audit::Writer> writer_;  // null if none is asked for
  std::unique_ptr<OutputFile> file_;
};

// Standard output has one form, and each other file another.
class AuditOutputs {
 public:
  explicit AuditOutputs(const Arguments& arguments) {
    using MakeWriter = std::unique_ptr<audit::Writer> (*)(audit::TextSink);
    struct Form {
      const char *option, *extension;
      MakeWriter make;
    };
    std::vector<std::string> printed;
    std::vector<std::pair<Output, MakeWriter>> outputs;
    for (const char* option : {"--json", "--sarif"}) {
      if (arguments.has(option)) printed.emplace_back(option);
    }
    for (const auto& [option, extension, make] :
         {Form{"--csv", "csv", audit::csv_writer}, Form{"--html", "html", audit::page_writer}}) {
      if (!arguments.has(option)) continue;
      outputs.emplace_back(add_output(arguments, option, extension), make);
      if (is_standard_output(arguments.text(option))) printed.emplace_back(option);
    }
    if (is_standard_output(arguments.text("--junit"))) printed.emplace_back("--junit");
    if (printed.size() > 1)
      throw Error({}, fmt::format("{} and {} both write to standard output", printed[0], printed[1]),
                  "remove one of them");
    if (arguments.has("--html")) page::require_bundle();
    run_files().check_outputs();
    for (const auto& [output, make] : outputs) {
      OutputFile* file = &files_.emplace_back(run_files(), output);
      writers_.push_back(make([file](std::string_view text) { file->write(text); }));
    }
    if (arguments.has("--json")) writers_.push_back(audit::json_writer(print));
    if (arguments.has("--sarif")) writers_.push_back(audit::sarif_writer(print));
    if (printed.empty()) writers_.push_back(audit::table_writer(print));
  }

  void add(const audit::FileAudit& file) {
    for (const std::unique_ptr<audit::Writer>& writer : writers_) writer->add(file);
  }

  void commit() {
    for (const std::unique_ptr<audit::Writer>& writer : writers_) writer->finish();
    for (OutputFile& file : files_) file.finish();
    for (OutputFile& file : files_) file.commit();
  }

 private:
  std::list<OutputFile> files_;
  std::vector<std::unique_ptr<audit::Writer>> writers_;
};

int audit_and_report(const Arguments& arguments, JunitReport& junit) {
  const audit::Request request = audit_request_of(arguments);
  AuditOutputs outputs(arguments);
  int64_t clips = 0, errors = 0, warnings = 0, notes = 0;
  bool system_failed = false;
  audit::audit_files(request, [&](const audit::FileAudit& file) {
    outputs.add(file);
    junit.add(file);
    clips += std::ssize(file.clips);
    system_failed = system_failed || file.system_failed;
    audit::for_each_finding(file, [&](const Finding& finding, const audit::ClipAudit*) {
      ++(finding.severity == Severity::error ? errors : finding.severity == Severity::warning ? warnings : notes);
      if (finding.severity == Severity::error) print_diagnostic(finding, "error");
    });
  });
  outputs.commit();
  // A gate that measured nothing has not passed.
  if (clips == 0 && errors == 0) {
    throw Error({}, request.takes.empty() ? "there is no take to audit" : "no take fits " + listed(request.takes),
                "`posebake inspect FILE` lists a file's takes");
  }
  junit.commit();
  print_status(fmt::format("{} in {}: {}, {}, {}", counted(clips, "clip"), counted(std::ssize(request.files), "file"),
                           counted(errors, "error"), counted(warnings, "warning"), counted(notes, "note")));
  if (errors > 0) return static_cast<int>(system_failed ? Fault::system : Fault::input);
  return warnings > 0 ? found_something : done;
}

int run_audit(const Arguments& arguments) {
  JunitReport junit(arguments);
  int status = done;
  try {
    on_threads(threads_of(arguments), [&] { status = audit_and_report(arguments, junit); });
  } catch (const Error& error) {
    junit.fail(error);
    throw;
  } catch (const std::exception& error) {
    junit.fail(Error({}, error.what(), {}, Fault::system));
    throw;
  }
  return status;
}

}  // namespace

Command audit_command() {
  return {"audit",
          "Measure clips and find their faults, with no graph",
          {"posebake audit clips", "posebake audit drop --skeleton hero.fbx --fps 30 --html drop.html",
           "posebake audit drop --limits limits.yaml --junit audit.xml"},
          Options{{"FILE", nullptr, "files with takes, or folders of them", Option::Count::at_least_one},
                  {"--skeleton", "FILE", "the character whose joints every file must have"},
                  {"--fps", "RATE", "the frame rate that every clip must have"},
                  {"--take", "NAME", "only the takes that fit this name or glob", Option::Count::any},
                  {"--limits", "FILE", "what is accepted, as YAML"},
                  {"--limit", "KEY=VALUE", "one key of that file, such as seam_millimetres=5", Option::Count::any},
                  {"--silence", "CODE", "leave out the findings with this code", Option::Count::any},
                  {"--strict", nullptr, "make warnings of all notes"},
                  {"--json", nullptr, "print the measures and the findings as JSON"},
                  {"--sarif", nullptr, "print the findings as SARIF 2.1.0"},
                  {"--csv", "FILE", "also write the measures as a table"},
                  {"--junit", "FILE", "also write a test case for each clip"},
                  {"--html", "FILE", "also write a page that opens each clip at its worst frame"},
                  {"--threads", "N", "how many threads to use (default: one for each core)"}} +
              import_options(),
          run_audit};
}

}  // namespace posebake::cli
