#include "commands/check/formats.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "text/encoding.h"

namespace posebake {
namespace {

JsonValue frames_as_json(const Finding& finding) {
  return finding.frames ? JsonList{finding.frames->first, finding.frames->last} : JsonValue();
}

JsonValue node_as_json(const Finding& finding) { return finding.node.empty() ? JsonValue() : finding.node; }

// A place counts bytes, and SARIF characters.
int column_in_characters(const Place& place) {
  const std::vector<std::string_view> lines = split(place.file->text, '\n');
  if (place.column < 1 || static_cast<size_t>(place.line) > lines.size()) return 1;
  const std::string_view before = lines[place.line - 1].substr(0, place.column - 1);
  return 1 + static_cast<int>(std::count_if(before.begin(), before.end(), [](char c) { return (c & 0xC0) != 0x80; }));
}

JsonList sarif_locations(const Place& place, const std::string& main_file) {
  const bool has_file = !place.file_name().empty() && !place.file->name.starts_with("--");
  const bool has_line = has_file && place.line > 0;
  const JsonObject location{
      {"artifactLocation", JsonObject{{"uri", uri_of_file(has_file ? place.file->name : main_file)}}},
      {"region", JsonObject{{"startLine", has_line ? place.line : 1},
                            {"startColumn", has_line ? column_in_characters(place) : 1}}}};
  return {JsonObject{{"physicalLocation", location}}};
}

// In a SARIF message, braces mark a placeholder and "[text](target)" a link.
JsonObject sarif_text(std::string_view plain) {
  std::string text;
  for (const char c : plain) {
    if (c == '{' || c == '}') text += c;
    if (c == '(' && text.ends_with(']')) text += ' ';
    text += c;
  }
  return {{"text", text}};
}

JsonObject sarif_rule(std::string_view command, const FindingKind& kind) {
  const std::string description = fmt::format("{} `posebake {}` reports it as {} {}{}.", kind.meaning, command,
                                              kind.severity == Severity::error ? "an" : "a", name_of(kind.severity),
                                              kind.warns_if_strict ? ", or with --strict as a warning" : "");
  const std::string help = fmt::format(
      "The result's message gives the evidence, and then the remedy. The manual's page {}.md says when `{}` is "
      "raised{}.",
      command, kind.code, kind.severity == Severity::error ? "" : ", and how to accept it with `silence`");
  return {{"id", kind.code},
          {"shortDescription", sarif_text(kind.meaning)},
          {"fullDescription", sarif_text(description)},
          {"help", sarif_text(help)},
          {"defaultConfiguration", JsonObject{{"level", name_of(kind.severity)}}}};
}

}  // namespace

JsonObject finding_json(const Finding& finding) {
  return {{"code", finding.code},          {"severity", name_of(finding.severity)},
          {"message", finding.message},    {"file", finding.place.file_name()},
          {"line", finding.place.line},    {"column", finding.place.column},
          {"node", node_as_json(finding)}, {"frames", frames_as_json(finding)},
          {"remedy", finding.remedy}};
}

std::string findings_as_json(const Findings& findings) {
  return readable_json(JsonObject{{"findings", json_list(findings, finding_json)}});
}

JsonObject sarif_result(const Finding& finding, const std::string& main_file) {
  return {{"ruleId", finding.code},
          {"level", name_of(finding.severity)},
          {"message", sarif_text(finding.remedy.empty() ? finding.message : finding.message + '\n' + finding.remedy)},
          {"locations", sarif_locations(finding.place, main_file)},
          {"properties", JsonObject{{"node", node_as_json(finding)}, {"frames", frames_as_json(finding)}}}};
}

JsonObject sarif_log(std::string_view command, std::span<const FindingKind> kinds, JsonValue results) {
  const JsonList rules = json_list(kinds, [&](const FindingKind& kind) { return sarif_rule(command, kind); });
  const JsonObject driver{{"name", "posebake"}, {"version", POSEBAKE_VERSION}, {"rules", rules}};
  JsonObject run{{"columnKind", "unicodeCodePoints"}, {"tool", JsonObject{{"driver", driver}}}};
  run.add("results", std::move(results));
  return {{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}, {"runs", JsonList{run}}};
}

std::string findings_as_sarif(const Findings& findings, const std::string& main_file) {
  const auto result = [&](const Finding& finding) { return sarif_result(finding, main_file); };
  return readable_json(sarif_log("check", finding_kinds(), json_list(findings, result)));
}

}  // namespace posebake
