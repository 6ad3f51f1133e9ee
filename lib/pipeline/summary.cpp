#include "pipeline/summary.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "pipeline/causes.h"
#include "text/wording.h"
#include "text/xml.h"

namespace posebake {
namespace {

constexpr size_t most_names = 10, most_causes = 20;

// GitHub refuses a comment of more than 65,536 characters.
constexpr size_t most_table_bytes = 40'000;

// In a code span, where nothing is markup, a link or a mention. Only a table's bar needs an escape there.
std::string markdown_code(std::string_view text) {
  std::string code, fence = "`";
  for (const char c : printable(text)) code += c == '|' ? "\\|" : std::string(1, c);
  while (code.find(fence) != std::string::npos) fence += '`';
  return fence.size() > 1 ? fmt::format("{0} {1} {0}", fence, code) : fmt::format("`{}`", code);
}

size_t count_of(const Results& results, Outcome outcome) {
  return std::count_if(results.jobs.begin(), results.jobs.end(),
                       [&](const JobResult& job) { return job.outcome == outcome; });
}

std::string tally_line(const Results& results) {
  std::vector<std::string> counts;
  for (size_t i = 0; i < outcome_names.size(); ++i) {
    if (const size_t count = count_of(results, static_cast<Outcome>(i)); count > 0)
      counts.push_back(fmt::format("{} {}", count, outcome_names[i]));
  }
  std::string line = counted(static_cast<int64_t>(results.jobs.size()), "job");
  if (results.shard.of > 1) line += fmt::format(" in shard {}/{}", results.shard.number, results.shard.of);
  if (!counts.empty()) line += ": " + listed(counts);
  if (!results.orphans.empty()) line += "; " + counted(static_cast<int64_t>(results.orphans.size()), "orphaned golden");
  return line;
}

// Parts of one kind are next to each other.
std::string coverage_counts(const std::vector<CoveredPart>& parts) {
  std::vector<std::string> counts;
  for (auto first = parts.begin(); first != parts.end();) {
    const auto end =
        std::find_if(first, parts.end(), [&](const CoveredPart& part) { return part.kind != first->kind; });
    const auto reached = std::count_if(first, end, [](const CoveredPart& part) { return part.reached; });
    counts.push_back(fmt::format("{}/{} {}s", reached, end - first, first->kind));
    first = end;
  }
  return listed(counts);
}

std::string not_reached(const std::vector<CoveredPart>& parts) {
  std::vector<std::string> names;
  for (const CoveredPart& part : parts) {
    if (!part.reached) names.push_back(fmt::format("{} \"{}\"", part.kind, part.name));
  }
  return names.empty() ? "" : listed(names, most_names);
}

std::string orphan_lines(const Results& results) {
  std::string text;
  for (const std::string& file : results.pruned) text += "removed " + printable(file) + '\n';
  for (const std::string& file : results.orphans) text += "orphan " + printable(file) + ": no job has this golden\n";
  return text;
}

// One failure has said all that there is.
std::vector<CauseGroup> groups_to_show(const Results& results) {
  return std::ranges::count_if(results.jobs, &JobResult::failed) > 1 ? group_by_cause(results)
                                                                     : std::vector<CauseGroup>();
}

std::string names_in(const CauseGroup& group) {
  std::vector<std::string> names;
  names.reserve(group.jobs.size());
  for (const JobResult* job : group.jobs) names.push_back(job->name);
  return listed(names, most_names);
}

std::string cause_lines(const Results& results) {
  const std::vector<CauseGroup> groups = groups_to_show(results);
  std::string text = groups.empty() ? "" : "failures by cause:\n";
  for (size_t i = 0; i < std::min(groups.size(), most_causes); ++i) {
    text += fmt::format("  {}\n    {}: {}\n", printable(groups[i].cause),
                        counted(static_cast<int64_t>(groups[i].jobs.size()), "job"), printable(names_in(groups[i])));
  }
  return groups.size() > most_causes ? text + fmt::format("  and {} more\n", groups.size() - most_causes) : text;
}

std::vector<std::string> with_remedy(const JobResult& job) {
  std::vector<std::string> lines = job.lines;
  lines.insert(lines.end(), job.remedy.begin(), job.remedy.end());
  return lines;
}

// `verify --update` exits 0 even if an assertion fails.
const char* verdict_of(const Results& results) {
  if (results.exit_status() != 0) return "failed";
  return count_of(results, Outcome::mismatch) > 0 ? "finished, but assertions fail" : "passed";
}

// The rows that fit, and a count of the rest.
std::string markdown_table(const char* headings, const std::vector<std::string>& rows, size_t most_bytes) {
  if (rows.empty()) return {};
  std::string table = fmt::format("\n| {} |\n|---|---|---|\n", headings);
  size_t count = 0;
  while (count < rows.size() && table.size() + rows[count].size() < most_bytes) table += "| " + rows[count++] + " |\n";
  return count == rows.size() ? table : table + fmt::format("\n{} more are left out.\n", rows.size() - count);
}

pugi::xml_node add_test_case(pugi::xml_node suite, const std::string& group, const std::string& name) {
  pugi::xml_node test = suite.append_child("testcase");
  test.append_attribute("classname") = ("posebake." + group).c_str();
  test.append_attribute("name") = xml_line(name).c_str();
  return test;
}

pugi::xml_node add_test_outcome(pugi::xml_node test, const char* tag, const std::string& message,
                                const std::string& body) {
  pugi::xml_node outcome = test.append_child(tag);
  outcome.append_attribute("message") = xml_line(message).c_str();
  outcome.text() = body.c_str();
  return outcome;
}

template <class Lines>
std::string xml_lines(const Lines& lines) {
  std::string text;
  for (const auto& line : lines) text += xml_line(line) + '\n';
  return text;
}

}  // namespace

std::string job_text(const JobResult& job) {
  if (job.outcome == Outcome::passed || job.outcome == Outcome::unchanged) return {};
  std::string text = name_of(job.outcome) + ' ' + printable(job.name);
  for (size_t i = 0; i < job.lines.size(); ++i) text += (i == 0 ? ": " : "\n  ") + printable(job.lines[i]);
  return text + '\n';
}

std::string summary_text(const Results& results) {
  std::string text = orphan_lines(results);
  if (!results.orphans.empty()) text += "  --prune removes orphans\n";
  for (const auto& [graph, parts] : results.coverage) {
    text += printable(fmt::format("coverage of {}: {}", graph, coverage_counts(parts))) + '\n';
    if (const std::string names = not_reached(parts); !names.empty())
      text += "  not reached: " + printable(names) + '\n';
  }
  text += cause_lines(results);
  std::vector<std::string> failed;
  for (const JobResult& job : results.jobs) {
    if (job.failed()) failed.push_back(job.name);
  }
  if (!failed.empty()) text += "failed: " + printable(listed(failed)) + '\n';
  return text + tally_line(results) + '\n';
}

std::string summary_markdown(const Results& results) {
  std::vector<std::string> causes, changes, coverage;
  for (const CauseGroup& group : groups_to_show(results))
    causes.push_back(
        fmt::format("{} | {} | {}", markdown_code(group.cause), group.jobs.size(), markdown_code(names_in(group))));
  for (const bool failures : {true, false}) {
    for (const JobResult& job : results.jobs) {
      if (job.failed() != failures || job_text(job).empty()) continue;
      std::string lines;
      for (const std::string& line : with_remedy(job)) lines += (lines.empty() ? "" : "<br>") + markdown_code(line);
      changes.push_back(fmt::format("{} | {} | {}", markdown_code(job.name), name_of(job.outcome), lines));
    }
  }
  for (const std::string& file : results.orphans) changes.push_back(markdown_code(file) + " | orphan | no job has it");
  for (const std::string& file : results.pruned) changes.push_back(markdown_code(file) + " | removed | no job has it");
  for (const auto& [graph, parts] : results.coverage) {
    const std::string names = not_reached(parts);
    coverage.push_back(fmt::format("{} | {} | {}", markdown_code(graph), markdown_code(coverage_counts(parts)),
                                   names.empty() ? "" : markdown_code(names)));
  }
  return fmt::format("### posebake {} {}\n\n{}\n{}{}{}", results.command, verdict_of(results), tally_line(results),
                     markdown_table("cause | jobs | names", causes, most_table_bytes / 10),
                     markdown_table("job | outcome | why", changes, most_table_bytes),
                     markdown_table("graph | coverage | not reached", coverage, most_table_bytes / 2));
}

std::string junit_xml(const Results& results) {
  const auto both = [&](Outcome a, Outcome b) { return count_of(results, a) + count_of(results, b); };
  // Orphans fail a verify, so a CI server must see them fail.
  const size_t orphans = results.command == "verify" ? results.orphans.size() : 0;
  const std::string command(split(results.command, ' ')[0]);
  pugi::xml_document document;
  pugi::xml_node suites = document.append_child("testsuites"), suite = suites.append_child("testsuite");
  suite.append_attribute("name") = ("posebake " + command).c_str();
  for (pugi::xml_node node : {suites, suite}) {
    node.append_attribute("tests") = results.jobs.size() + orphans;
    node.append_attribute("failures") = both(Outcome::missing, Outcome::mismatch) + orphans;
    node.append_attribute("errors") = both(Outcome::bad_input, Outcome::system_fault);
  }
  suite.append_attribute("skipped") = count_of(results, Outcome::stale);
  std::map<const JobResult*, std::string> cause_of;
  for (const CauseGroup& group : group_by_cause(results)) {
    for (const JobResult* job : group.jobs) cause_of[job] = group.cause;
  }
  for (const JobResult& job : results.jobs) {
    const pugi::xml_node test = add_test_case(suite, command, job.name);
    if (!job.failed() && job.outcome != Outcome::stale) continue;
    const char* tag = job.outcome >= Outcome::bad_input ? "error" : job.failed() ? "failure" : "skipped";
    pugi::xml_node outcome = add_test_outcome(test, tag, job.lines.empty() ? name_of(job.outcome) : job.lines[0],
                                              xml_lines(with_remedy(job)));
    if (cause_of.contains(&job)) outcome.append_attribute("type") = xml_line(cause_of[&job]).c_str();
  }
  for (size_t i = 0; i < orphans; ++i) {
    add_test_outcome(add_test_case(suite, "orphans", results.orphans[i]), "failure", "no job has this golden",
                     "--prune removes it");
  }
  if (const std::string lines = orphan_lines(results) + cause_lines(results); !lines.empty())
    suite.append_child("system-out").text() = xml_lines(split(lines, '\n')).c_str();
  return xml_text(document);
}

}  // namespace posebake
