#include "pipeline/plan.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "base/hasher.h"
#include "base/text.h"
#include "project/timeline_file.h"

namespace posebake {
namespace {

int64_t planned_frames(const Manifest& manifest, const Job& job, const Paths& search_paths,
                       OnceCache<Timeline>& outlines) {
  try {
    const Fields keys = manifest.keys_of(job);
    const ScenarioRequest request = scenario_request_of(keys, search_paths);
    Timeline timeline;
    if (!request.timeline.empty())
      timeline = *outlines.get(request.timeline.string(), [&] {
        return std::make_shared<Timeline>(read_timeline_outline(request.timeline, search_paths));
      });
    read_timing(keys.map(), timeline);
    // Only the graph knows how long a cycle is, and a second is typical.
    if (!request.cycles.is_null()) timeline.duration = request.cycles.number(0);
    Schedule schedule = schedule_of(timeline);
    schedule.keep_part(request.from, request.to);
    return schedule.frames();
  } catch (const Error&) {
    return 1;  // the shard that gets the job reports its fault
  }
}

std::vector<size_t> chosen_jobs(const std::vector<Job>& jobs, const std::vector<std::string>& only) {
  std::vector<bool> chosen(jobs.size(), only.empty());
  for (const std::string& pattern : only) {
    bool fits_any = false;
    for (size_t i = 0; i < jobs.size(); ++i) {
      if (matches_glob(pattern, jobs[i].name)) chosen[i] = fits_any = true;
    }
    if (fits_any) continue;
    std::vector<std::string> names;
    names.reserve(jobs.size());
    for (const Job& job : jobs) names.push_back(job.name);
    throw Error(Place::of_file("--only"), fmt::format("no job is named \"{}\"", pattern),
                suggestion(pattern, names, "jobs"));
  }
  std::vector<size_t> indices;
  for (size_t i = 0; i < jobs.size(); ++i) {
    if (chosen[i]) indices.push_back(i);
  }
  return indices;
}

}  // namespace

Shard read_shard(const Value& written) {
  const std::vector<std::string_view> parts = split(written.text(), '/');
  const auto part = [&](size_t i) { return parts.size() == 2 ? parse_number(parts[i]).value_or(0) : 0; };
  const double number = part(0), of = part(1);
  if (number < 1 || number > of || of > most_jobs || number != std::floor(number) || of != std::floor(of))
    written.fail(fmt::format("\"{}\" is not a shard", written.text()), "write I/N with I from 1 to N, as in 1/4");
  return {static_cast<int>(number), static_cast<int>(of)};
}

std::vector<int> deal_to_shards(std::span<const Load> loads, int shards) {
  std::vector<size_t> order(loads.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) {
    return loads[a].frames != loads[b].frames ? loads[a].frames > loads[b].frames : loads[a].name < loads[b].name;
  });
  std::set<std::pair<int64_t, int>> totals;
  for (int shard = 1; shard <= shards && totals.size() < loads.size(); ++shard) totals.emplace(0, shard);
  std::vector<int> dealt(loads.size());
  for (const size_t load : order) {
    auto lightest = totals.extract(totals.begin());
    lightest.value().first += loads[load].frames;
    dealt[load] = lightest.value().second;
    totals.insert(std::move(lightest));
  }
  return dealt;
}

Plan plan_jobs(const Manifest& manifest, const std::vector<std::string>& only, Shard shard, const Paths& search_paths) {
  const std::vector<size_t> chosen = chosen_jobs(manifest.jobs(), only);
  std::vector<Load> loads(chosen.size());
  OnceCache<Timeline> outlines;
  tbb::parallel_for(size_t{0}, chosen.size(), [&](size_t i) {
    const Job& job = manifest.jobs()[chosen[i]];
    loads[i] = {shard.of > 1 ? planned_frames(manifest, job, search_paths, outlines) : 1, job.name};
  });
  const std::vector<int> dealt = deal_to_shards(loads, shard.of);
  Plan plan;
  Hasher hasher;
  hasher.add(POSEBAKE_VERSION);
  for (size_t i = 0; i < chosen.size(); ++i) {
    hasher.add(fmt::format("\n{} {}", loads[i].frames, loads[i].name));
    if (dealt[i] == shard.number) plan.jobs.push_back(chosen[i]);
  }
  plan.digest = hasher.wide_hex();
  return plan;
}

}  // namespace posebake
