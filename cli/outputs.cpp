#include "outputs.h"

#include <fmt/core.h>

#include "console.h"
#include "project/output_options.h"

namespace posebake::cli {
namespace {

Options options_of_table(bool of_poses) {
  Options options;
  for (const OutputOption& option : output_options()) {
    if ((option.shapes == OutputOption::Shapes::poses) == of_poses)
      options.push_back({option.flag, option.value, option.key.help});
  }
  return options;
}

}  // namespace

RunFiles& run_files() { return *RunFiles::of_program(); }

Output add_output(const Arguments& arguments, const char* option, std::string format) {
  Output output{arguments.text(option), std::string_view(option) == "--out" ? "the output" : option, std::move(format)};
  run_files().add_output(output);
  return output;
}

Options part_options() { return options_of_table(true); }
Options file_options() { return options_of_table(false); }

Fields output_keys_of(const Arguments& arguments) {
  std::vector<Value::Entry> keys;
  for (const OutputOption& option : output_options()) {
    if (!arguments.has(option.flag)) continue;
    const Place place = Place::of_file(option.flag);
    keys.push_back({Value::scalar(option.key.name, place),
                    Value::scalar(option.value == nullptr ? "true" : arguments.text(option.flag), place)});
  }
  return {Value::map(std::move(keys), {}), output_keys};
}

void print_export_report(const ExportReport& report) {
  print_warnings(report.warnings);
  if (report.keys_before == 0) return;
  print_message(fmt::format("kept {} of {} keys; the error reached is {:.4g} mm\n", report.keys_after,
                            report.keys_before, report.error_reached * 1000));
}

bool is_standard_output(const std::string& path) { return !path.empty() && Location::of_output(path).descriptor == 1; }

}  // namespace posebake::cli
