#include "pipeline/results.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/path_text.h"
#include "base/text.h"
#include "text/json.h"
#include "text/yaml.h"

namespace posebake {
namespace {

constexpr int results_version = 1;
constexpr const char* no_plan = "none";

const Keys results_keys{"a shard's results",
                        {{"version", "!integer", "the format's version"},
                         {"command", "!text", "what was run"},
                         {"plan", "!text", "a digest of the jobs of all shards"},
                         {"shard", "!text", "I/N"},
                         {"jobs", "![any]", "each job's outcome"},
                         {"orphans", "[text]", "goldens that no job has"},
                         {"pruned", "[text]", "orphans that were removed"},
                         {"coverage", "{[any]}", "for each graph, its parts"}}};

const Keys job_result_keys{"a job's result",
                           {{"index", "!integer", "its place in the manifest"},
                            {"name", "!text", "its name"},
                            {"outcome", "!text", "what it came to"},
                            {"lines", "[text]", "why"},
                            {"remedy", "[text]", "what to do about bad input"},
                            {"causes", "[text]", "what may have made it fail"}}};

const Keys covered_part_keys{"a part of a graph",
                             {{"kind", "!text", "such as state or transition"},
                              {"name", "!text", "its node and its name"},
                              {"reached", "!bool", "whether a job reached it"}}};

void append_texts(const Value& list, std::vector<std::string>& texts) {
  for (const Value& item : list.items()) texts.push_back(item.text());
}

void add_shard(const Fields& shard, Results& all) {
  for (const Value& item : shard["jobs"].items()) {
    const Fields job(item, job_result_keys);
    all.jobs.push_back({static_cast<Outcome>(job["outcome"].choice(outcome_names, "outcomes")),
                        {},
                        job["name"].text(),
                        static_cast<size_t>(job["index"].integer(0, most_jobs))});
    append_texts(job["lines"], all.jobs.back().lines);
    append_texts(job["remedy"], all.jobs.back().remedy);
    append_texts(job["causes"], all.jobs.back().causes);
  }
  append_texts(shard["orphans"], all.orphans);
  append_texts(shard["pruned"], all.pruned);
  for (const auto& [graph, list] : shard["coverage"].entries()) {
    std::vector<CoveredPart> parts;
    for (const Value& item : list.items()) {
      const Fields part(item, covered_part_keys);
      parts.push_back({part["kind"].text(), part["name"].text(), part["reached"].boolean()});
    }
    all.add_coverage(graph.text(), parts);
  }
}

}  // namespace

JobResult failed_job(const Diagnostic& error, Fault fault) {
  JobResult result{fault == Fault::input ? Outcome::bad_input : Outcome::system_fault,
                   {fmt::format("{}: {}", error.place.to_string(), error.message)}};
  result.causes = result.lines;
  result.blames_option = fault == Fault::input && (!error.place.file || error.place.file_name().starts_with("--"));
  for (const std::string_view line : split(error.remedy, '\n')) {
    if (!line.empty()) result.remedy.emplace_back(line);
  }
  return result;
}

Results results_of_error(std::string command, std::string name, const Error& error) {
  Results results{
      .command = std::move(command), .plan = no_plan, .jobs = {failed_job(error.diagnostic(), error.fault())}};
  results.jobs[0].name = std::move(name);
  return results;
}

void Results::add_coverage(const std::string& graph, const std::vector<CoveredPart>& parts) {
  if (parts.empty()) return;
  // Sorted, so that shards merge to what one machine gives.
  std::map<std::pair<std::string, std::string>, bool> reached;
  std::vector<CoveredPart>& all = coverage[graph];
  all.insert(all.end(), parts.begin(), parts.end());
  for (const CoveredPart& part : all) reached[{part.kind, part.name}] |= part.reached;
  all.clear();
  for (const auto& [part, is_reached] : reached) all.push_back({part.first, part.second, is_reached});
}

int Results::exit_status() const {
  const auto any = [&](Outcome outcome) {
    return std::any_of(jobs.begin(), jobs.end(), [&](const JobResult& job) { return job.outcome == outcome; });
  };
  if (any(Outcome::system_fault)) return static_cast<int>(Fault::system);
  if (any(Outcome::bad_input)) return static_cast<int>(Fault::input);
  return command == "verify" && (any(Outcome::missing) || any(Outcome::mismatch) || !orphans.empty()) ? 1 : 0;
}

std::string results_json(const Results& results) {
  const auto job_json = [](const JobResult& job) {
    return JsonObject{{"index", job.index},
                      {"name", job.name},
                      {"outcome", name_of(job.outcome)},
                      {"lines", json_list(job.lines)},
                      {"remedy", json_list(job.remedy)},
                      {"causes", json_list(job.causes)}};
  };
  const auto part_json = [](const CoveredPart& part) {
    return JsonObject{{"kind", part.kind}, {"name", part.name}, {"reached", part.reached}};
  };
  JsonObject coverage;
  for (const auto& [graph, parts] : results.coverage) coverage.add(graph, json_list(parts, part_json));
  return readable_json(JsonObject{{"version", results_version},
                                  {"command", results.command},
                                  {"plan", results.plan},
                                  {"shard", fmt::format("{}/{}", results.shard.number, results.shard.of)},
                                  {"jobs", json_list(results.jobs, job_json)},
                                  {"orphans", json_list(results.orphans)},
                                  {"pruned", json_list(results.pruned)},
                                  {"coverage", coverage}});
}

Results merge_results(const Paths& files) {
  Results all;
  std::vector<std::string> sources;  // for each shard
  for (const std::filesystem::path& file : files) {
    const Value document = read_yaml(file);
    if (!document.is_map() || document.find("plan") == nullptr)
      throw Error(Place::of_file(file.string()), "these are not a shard's results", "write them with --results FILE");
    check_version(document, results_version);
    const Fields fields(document, results_keys);
    const Shard shard = read_shard(fields["shard"]);
    if (fields["plan"].text() == no_plan) {
      Results stopped;
      add_shard(fields, stopped);
      const bool says_why = !stopped.jobs.empty() && !stopped.jobs[0].lines.empty();
      throw Error(Place::of_file(file.string()),
                  "this shard stopped with an error" + (says_why ? ": " + stopped.jobs[0].lines[0] : ""),
                  "look at its log, and run it again",
                  stopped.exit_status() == static_cast<int>(Fault::system) ? Fault::system : Fault::input);
    }
    const std::vector<std::string> commands{"batch", "verify", "verify --update"};
    const std::string& command = commands[fields["command"].choice(commands, "commands")];
    if (sources.empty()) {
      all = {command, fields["plan"].text()};
      sources.resize(shard.of);
    }
    if (command != all.command || fields["plan"].text() != all.plan ||
        static_cast<size_t>(shard.of) != sources.size()) {
      fields["plan"].fail(fmt::format("this shard is not of the same run as {}", path_text(files[0])),
                          "give all shards the same command, options, number of shards, jobs and version of posebake");
    }
    if (const std::string earlier = std::exchange(sources[shard.number - 1], path_text(file)); !earlier.empty())
      fields["shard"].fail(fmt::format("{} is shard {} too", earlier, shard.number), "name each shard's results once");
    add_shard(fields, all);
  }
  std::vector<std::string> missing;
  for (size_t i = 0; i < sources.size(); ++i) {
    if (sources[i].empty()) missing.push_back(fmt::format("{}/{}", i + 1, sources.size()));
  }
  if (!missing.empty()) {
    throw Error({}, fmt::format("no results for shard{} {}", missing.size() > 1 ? "s" : "", listed(missing)),
                "look at the log of each, and run it again");
  }
  std::sort(all.jobs.begin(), all.jobs.end(), [](const JobResult& a, const JobResult& b) { return a.index < b.index; });
  return all;
}

}  // namespace posebake
