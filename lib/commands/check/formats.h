#pragma once

#include "analysis/findings.h"
#include "text/json.h"

// Findings for other programs to read.
namespace posebake {

JsonObject finding_json(const Finding& finding);
std::string findings_as_json(const Findings& findings);

// SARIF 2.1.0, which code hosts show beside the lines of a change. They refuse a result with no location, so a
// finding that is about no file, such as a bad option, is shown at the top of `main_file`.
JsonObject sarif_result(const Finding& finding, const std::string& main_file);
JsonObject sarif_log(std::string_view command, std::span<const FindingKind> kinds, JsonValue results);
std::string findings_as_sarif(const Findings& findings, const std::string& main_file);

}  // namespace posebake
