#include "pipeline/stamp.h"

#include <fmt/core.h>

#include "base/text.h"
#include "platform/input_file.h"

namespace posebake {
namespace {

constexpr std::string_view stamp_start = "posebake stamp 1\n", stamp_end = "\nend\n";

}  // namespace

// Each line is a kind, a digest and a name, with a space between.
std::optional<Stamp> read_stamp(const std::filesystem::path& path) {
  std::string bytes;
  if (!start_of_file(path).starts_with(stamp_start) || !scan_file(path, [&](std::string_view part) { bytes += part; }))
    return std::nullopt;
  if (!bytes.ends_with(stamp_end)) return std::nullopt;
  Stamp stamp;
  const std::string_view body = std::string_view(bytes).substr(0, bytes.size() - stamp_end.size());
  for (const std::string_view line : split(body.substr(std::min(stamp_start.size(), body.size())), '\n')) {
    const std::vector<std::string_view> words = split(line, ' ');
    if (words.size() < 3) return std::nullopt;
    const std::string digest(words[1]), name(line.substr(words[0].size() + digest.size() + 2));
    if (words[0] == "setting" || words[0] == "input") {
      (words[0] == "input" ? stamp.inputs : stamp.settings)[name] = digest;
    } else if (words[0] == "with") {
      stamp.companions[name] = digest;
    } else if (words[0] == "output") {
      stamp.output_digest = digest;
      stamp.output_identity = name;
    } else if (words[0] == "curves") {
      stamp.curves = digest;
      stamp.named_files = name;
    } else if (words[0] == "absent") {
      stamp.absent.insert(name);
    } else if (words[0] == "inputs") {
      stamp.may_gain_inputs = true;
    } else {
      return std::nullopt;
    }
  }
  return stamp;
}

std::string stamp_text(const Stamp& stamp) {
  std::string text = fmt::format("{}output {} {}", stamp_start, stamp.output_digest, stamp.output_identity);
  for (const auto& [name, digest] : stamp.settings) text += fmt::format("\nsetting {} {}", digest, name);
  for (const auto& [name, digest] : stamp.inputs) text += fmt::format("\ninput {} {}", digest, name);
  for (const auto& [role, digest] : stamp.companions) text += fmt::format("\nwith {} {}", digest, role);
  if (!stamp.curves.empty()) text += fmt::format("\ncurves {} {}", stamp.curves, stamp.named_files);
  for (const std::string& name : stamp.absent) text += fmt::format("\nabsent - {}", name);
  if (stamp.may_gain_inputs) text += "\ninputs may appear";
  return text.append(stamp_end);
}

}  // namespace posebake
