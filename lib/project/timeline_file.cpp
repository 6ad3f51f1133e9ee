#include "project/timeline_file.h"

#include <algorithm>

#include "base/text.h"
#include "text/yaml.h"
#include "timeline/load.h"
#include "timeline/log.h"
#include "timeline/table.h"

namespace posebake {
namespace {

double last_key_time(const Value& curve) {
  const Value* keys = curve.is_map() ? curve.find("keys") : &curve;
  if (keys == nullptr || !keys->is_list() || keys->items().empty()) return 0;
  const Value& last = keys->items().back();
  return last.is_list() && !last.items().empty() ? last.items()[0].number() : 0;
}

}  // namespace

bool is_csv_timeline(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  return extension == ".csv" || extension == ".tsv" || extension == ".txt";
}

Timeline read_timeline(const std::filesystem::path& path, std::span<const Input> inputs, Warnings& warnings,
                       const Paths& search_paths, const std::shared_ptr<const SourceFile>& text) {
  if (is_csv_timeline(path)) return read_csv_timeline(TextStream(path), inputs, warnings);
  const Value document = text ? parse_yaml(text) : read_yaml(path);
  if (document.is_scalar())
    document.fail("a timeline is a YAML map of keys", "if this is a table, let its name end in .csv");
  if (document.is_null())
    warnings.push_back({"empty-timeline", document.place(), "the timeline is empty", "give it `duration` or `curves`"});
  return load_timeline(document, inputs, warnings, search_paths);
}

Timeline read_timeline_outline(const std::filesystem::path& path, const Paths& search_paths) {
  Timeline outline;
  double& last = outline.last_moment;
  if (is_csv_timeline(path)) {
    last = csv_timeline_end(TextStream(path));
    return outline;
  }
  const Fields fields(read_yaml(path), timeline_keys);
  read_timing(fields.map(), outline);
  for (const Value::Entry& curve : fields["curves"].entries()) last = std::max(last, last_key_time(curve.value));
  for (const Value::Entry& trigger : fields["triggers"].entries()) {
    for (const Value& time : trigger.value.one_or_more()) last = std::max(last, time.number());
  }
  if (const Value* log = fields.find("log"); log != nullptr && !outline.duration)
    last = std::max(last, log_end(*log, search_paths));
  return outline;
}

void read_timing(const Value& keys, Timeline& timeline) {
  const auto given = [&](const char* key) { return keys.find(key) != nullptr && !keys.find(key)->is_null(); };
  if (given("duration")) timeline.duration = keys.find("duration")->number(0);
  if (given("fps")) timeline.frame_rate = read_frame_rate(*keys.find("fps"));
}

}  // namespace posebake
