#pragma once

#include "pipeline/results.h"

// Results for people and for CI servers. None holds a time, so the same results give the same bytes.
namespace posebake {

// Nothing for a job that passed or was unchanged.
std::string job_text(const JobResult& job);

// Coverage, orphans, the jobs that failed, and a count of each outcome.
std::string summary_text(const Results& results);

std::string summary_markdown(const Results& results);
std::string junit_xml(const Results& results);

}  // namespace posebake
