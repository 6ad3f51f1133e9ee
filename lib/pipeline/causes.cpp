#include "pipeline/causes.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace posebake {

std::vector<CauseGroup> group_by_cause(const Results& results) {
  constexpr size_t most_joined = 4;
  std::map<std::string, std::set<const JobResult*>> jobs_of;  // that are in no group yet
  for (const JobResult& job : results.jobs) {
    if (!job.failed()) continue;
    for (const std::string& cause : job.causes) jobs_of[cause].insert(&job);
  }
  using Rank = std::pair<int64_t, std::string>;
  const auto rank = [&](const std::string& cause) { return Rank(-static_cast<int64_t>(jobs_of[cause].size()), cause); };
  std::set<Rank> ranking;
  for (const auto& entry : jobs_of) ranking.insert(rank(entry.first));

  std::vector<CauseGroup> groups;
  while (!ranking.empty() && ranking.begin()->first < 0) {
    const std::set<const JobResult*> jobs = jobs_of[ranking.begin()->second];
    CauseGroup& group = groups.emplace_back(CauseGroup{{}, {jobs.begin(), jobs.end()}});
    size_t joined = 0;
    for (const std::string& cause : group.jobs[0]->causes) {
      if (jobs_of[cause] == jobs && ++joined <= most_joined)
        group.cause += fmt::format("{}{}", joined > 1 ? " or " : "", cause);
    }
    if (joined > most_joined) group.cause += fmt::format(" or {} more", joined - most_joined);
    for (const JobResult* job : jobs) {
      for (const std::string& cause : job->causes) {
        ranking.erase(rank(cause));
        jobs_of[cause].erase(job);
        ranking.insert(rank(cause));
      }
    }
  }
  return groups;
}

}  // namespace posebake
