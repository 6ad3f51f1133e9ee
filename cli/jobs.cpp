#include "jobs.h"

#include "pipeline/summary.h"
#include "platform/system.h"
#include "project/input_survey.h"

namespace posebake::cli {
namespace {

struct ResultsFile {
  Option option;
  const char* format;
  std::string (*text)(const Results& results);
};

const ResultsFile results_files[] = {
    {{"--junit", "FILE", "write JUnit XML, with a test case for each job"}, "xml", junit_xml},
    {{"--markdown", "FILE", "write a summary for a pull request"}, "md", summary_markdown},
    {{"--results", "FILE", "write the results as JSON, which `merge` reads"}, "json", results_json}};

using Reports = std::vector<std::pair<const ResultsFile*, Output>>;

// One that cannot be written does not stop the others.
std::vector<Error> write_reports(const Reports& reports, const Results& results) {
  std::vector<Error> errors;
  for (const auto& [file, output] : reports) {
    try {
      write_file(run_files(), output, file->text(results));
    } catch (const Error& error) {
      errors.push_back(error);
    }
  }
  return errors;
}

// Merged results are shard 1 of 1.
bool holds_a_shard(const Output& output) {
  const std::string start = start_of_file(output.path);
  return start.find("\"shard\"") != std::string::npos && start.find("\"1/1\"") == std::string::npos;
}

Results run_and_print_jobs(const Arguments& arguments,
                           const std::function<Results(const Manifest&, const RunnerOptions&)>& run) {
  RunnerOptions options{search_paths_of(arguments), import_options_of(arguments), &kernels_of(arguments)};
  if (arguments.has("--shard")) options.shard = read_shard(arguments.value("--shard"));
  options.only = arguments.all("--only");
  const Manifest manifest(arguments.text("MANIFEST"), options.search_paths, options.importing,
                          output_keys_of(arguments).map());

  // The bar is wiped before a line is printed, and comes back when there has been none for a while.
  std::optional<ProgressBar> progress(std::in_place, "jobs");
  options.on_diagnostic = [&](const Diagnostic& diagnostic, const char* label) {
    progress.emplace("jobs");
    print_diagnostic(diagnostic, label);
  };
  options.on_job = [&](const JobResult& job, size_t finished, size_t of) {
    // That error was printed once, and the summary names its jobs.
    const std::string text = job.blames_option ? std::string() : job_text(job);
    if (text.empty()) return progress->show(static_cast<int64_t>(finished), static_cast<int64_t>(of));
    progress.emplace("jobs");
    print_for_people(arguments, text);
  };
  return run(manifest, options);
}

}  // namespace

void print_for_people(const Arguments& arguments, const std::string& text) {
  for (const ResultsFile& file : results_files) {
    if (is_standard_output(arguments.text(file.option.names))) return print_message(text);
  }
  if (!text.empty()) print(text);
}

Options results_options() {
  Options options;
  for (const ResultsFile& file : results_files) options.push_back(file.option);
  return options;
}

Options manifest_options() {
  return Options{{"MANIFEST", nullptr, "the jobs, a YAML file", Option::Count::required},
                 {"--only", "NAME", "run only this job, or those that match this glob", Option::Count::any},
                 {"--shard", "I/N", "run only part I of N parts with equal numbers of frames; I is from 1"},
                 {"--search-path", "DIR", "a further folder to look for files in", Option::Count::any}} +
         results_options() + reader_options() + machine_options();
}

int with_reports(const char* command, const std::string& name, const Arguments& arguments,
                 const std::function<Results()>& run) {
  Reports reports;
  for (const ResultsFile& file : results_files) {
    if (arguments.has(file.option.names))
      reports.emplace_back(&file, add_output(arguments, file.option.names, file.format));
  }
  const auto report_error = [&](const Error& error) {
    survey_documents(run_files(), {arguments.text("MANIFEST")}, search_paths_of(arguments), {});
    // `merge --results 1.json 2.json` fails because the option has taken a shard's name.
    if (arguments.has("RESULTS"))
      std::erase_if(reports, [](const auto& report) { return holds_a_shard(report.second); });
    for (const Error& unwritten : write_reports(reports, results_of_error(command, name, error))) {
      if (std::string_view(unwritten.what()) != error.what()) print_diagnostic(unwritten.diagnostic(), "error");
    }
  };
  Results results;
  try {
    results = run();
  } catch (const Error& error) {
    report_error(error);
    throw;
  } catch (const std::exception& error) {
    report_error(Error({}, error.what(), {}, Fault::system));
    throw;
  }
  print_for_people(arguments, summary_text(results));
  const std::vector<Error> unwritten = write_reports(reports, results);
  for (const Error& error : unwritten) print_diagnostic(error.diagnostic(), "error");
  return unwritten.empty() ? results.exit_status() : static_cast<int>(unwritten[0].fault());
}

int run_manifest(const char* command, const Arguments& arguments,
                 const std::function<Results(const Manifest&, const RunnerOptions&)>& run) {
  return with_reports(command, arguments.text("MANIFEST"), arguments,
                      [&] { return run_and_print_jobs(arguments, run); });
}

}  // namespace posebake::cli
