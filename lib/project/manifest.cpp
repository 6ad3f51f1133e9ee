#include "project/manifest.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/map_with.h"
#include "base/path_text.h"
#include "base/text.h"
#include "engines/engines.h"
#include "platform/folders.h"
#include "project/output_options.h"
#include "project/output_sweep.h"
#include "text/yaml.h"

namespace posebake {
namespace {

constexpr const char* file_keys[] = {"graph", "skeleton", "timeline"};

// Maps are merged by name and assertions add up. A key with no value clears what is under it, and a duration
// takes the place of cycles.
Value job_over(const Value& under, const Value& over) {
  std::vector<Value::Entry> entries;
  for (const auto& [key, value] : over.entries()) {
    const std::string name = lower_case(key.text());
    const Value* old = under.find(name);
    Value& merged = entries.emplace_back(Value::Entry{Value::scalar(name, key.place()), value}).value;
    if (old != nullptr && old->is_map() && value.is_map() && name != "output") merged = old->overridden_by(value);
    if (old != nullptr && old->is_list() && value.is_list() && name == "assertions") {
      std::vector<Value> both(old->items().begin(), old->items().end());
      both.insert(both.end(), value.items().begin(), value.items().end());
      merged = Value::list(std::move(both), value.place());
    }
  }
  std::vector<Value::Entry> kept(under.entries().begin(), under.entries().end());
  if (over.find("duration") != nullptr)
    std::erase_if(kept, [](const Value::Entry& e) { return e.name() == "cycles" && !is_from_command_line(e.value); });
  return Value::map(std::move(kept), under.place()).overridden_by(Value::map(std::move(entries), over.place()));
}

std::string with_slashes(std::string path) {
  std::replace(path.begin(), path.end(), '\\', '/');
  return path;
}

// As it is written; the numbers of a vector are joined with commas.
std::string text_in_name(const Value& value) {
  if (value.is_scalar()) return value.text();
  std::string text;
  if (value.is_map()) {
    for (const Value::Entry& entry : value.entries()) text += ',' + text_in_name(entry.value);
  } else {
    for (const Value& item : value.items()) text += ',' + text_in_name(item);
  }
  return text.erase(0, 1);
}

// `job` is empty while the job's own name is filled in.
std::string filled_name(const Value& written, const Value& keys, const std::string& job = {}) {
  if (written.is_map()) written.fail("YAML reads this name as a map", "put quotes around it, as in \"{name}\"");
  std::vector<std::string> names, texts;
  if (!job.empty()) {
    names.emplace_back("name");
    texts.push_back(job);
  }
  if (const Value* set = keys.find("set")) {
    for (const Value::Entry& entry : set->entries()) {
      names.push_back(entry.name());
      texts.push_back(text_in_name(entry.value));
    }
  }
  for (const char* key : file_keys) {
    const Value* file = keys.find(key);
    if (file == nullptr || file->is_null()) continue;
    names.emplace_back(key);
    texts.push_back(std::filesystem::path(with_slashes(GraphAddress(file->text()).file)).stem().string());
  }
  if (const Value* output = keys.find("output")) {
    names.emplace_back("output");
    texts.push_back(text_in_name(*output));
  }
  std::string name;
  std::string_view rest = written.text();
  for (size_t open = 0; (open = rest.find('{')) < rest.size() && rest.find('}', open) < rest.size();) {
    const std::string_view wanted = rest.substr(open + 1, rest.find('}', open) - open - 1);
    const size_t known = std::find(names.begin(), names.end(), wanted) - names.begin();
    if (known == names.size())
      written.fail(fmt::format("this job has no \"{}\" to put in this name", wanted),
                   suggestion(wanted, names, "names"));
    name.append(rest.substr(0, open)).append(texts[known]);
    rest.remove_prefix(open + wanted.size() + 2);
  }
  return name.append(rest);
}

void check_job_name(const std::string& name, const Value& written, const char* what = "job name") {
  constexpr size_t longest_part = 240;  // file systems take 255 bytes, and an extension follows
  const auto refuse = [&](const char* problem, const char* remedy) {
    written.fail(fmt::format("the {} \"{}\" {}", what, shortened(name), problem), remedy);
  };
  const std::string path = with_slashes(name);
  const std::vector<std::string_view> parts = split(path, '/');
  const bool has_drive = path.find(has_windows_paths ? ":" : ":/") == 1;
  if (path.starts_with('/') || has_drive || std::count(parts.begin(), parts.end(), "..") > 0)
    refuse("leaves the output folder", "write a plain name, or FOLDER/NAME");
  if (path != name || printable(name) != name)
    refuse("has a backslash or a control character", "write a plain name, or FOLDER/NAME");
  for (const std::string_view part : parts) {
    if (part.empty() || part.starts_with('.'))
      refuse("is empty or hidden", "start it, and each folder in it, with a letter");
    if (part.size() > longest_part) refuse("is too long for a file", "shorten it");
  }
}

}  // namespace

std::vector<Manifest::Axis> Manifest::axes_of(const Fields& keys, Importing& importing) {
  std::vector<Axis> axes;
  for (const char* key : file_keys) {
    const Value* file = keys.find(key);
    if (file == nullptr || !is_glob(file->text())) continue;
    axes.push_back({Value::scalar(key, file->place()), files_fitting(*file, importing.search_paths), false});
  }
  for (const auto& [input, values] : keys["sweep"].entries()) {
    std::optional<std::vector<Value>> poses;
    if (input.text() == "output") {
      const std::span<const Value> graphs =
          is_glob(keys["graph"].text()) ? std::span<const Value>(axes[0].values) : keys["graph"].one_or_more();
      poses = swept_outputs(values, graphs, graph_changes_of(keys).keys, importing);
    }
    axes.push_back(poses ? Axis{input, std::move(*poses), false}
                         : Axis{input, {values.items().begin(), values.items().end()}, true});
    if (axes.back().values.empty())
      values.fail("a sweep needs at least one value", "write a list, such as [0, 1.5, 4]");
  }
  return axes;
}

// The last axis turns fastest.
Value Manifest::combined(const Value& keys, std::span<const Axis> axes, size_t combination) {
  if (axes.empty()) return keys;
  std::vector<Value::Entry> files, swept;
  for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
    std::vector<Value::Entry>& entries = axis->swept ? swept : files;
    entries.insert(entries.begin(), {axis->key, axis->values[combination % axis->values.size()]});
    combination /= axis->values.size();
  }
  if (!swept.empty()) {
    const Value* held = keys.find("set");
    const Value set = (held != nullptr ? *held : Value()).overridden_by(Value::map(std::move(swept), keys.place()));
    files.push_back({Value::scalar("set", keys.place()), set});
  }
  return keys.overridden_by(Value::map(std::move(files), keys.place()));
}

void Manifest::add_jobs(uint32_t index, Importing& importing) {
  Item& item = items_[index];
  const Value written = item.written.unpacked(), keys = job_over(defaults_, written);
  const Value* name = keys.find("name");
  if (name == nullptr || name->is_null()) written.fail("a job needs `name`", "it names the job's file");
  if (name->is_map()) name->fail("YAML reads this name as a map", "put quotes around it, as in \"{timeline}\"");
  std::vector<std::string> names;
  size_t count = 1;
  try {
    const Fields own(written, job_keys), whole(keys, job_keys);
    own.exclusive("duration", "cycles");
    if (whole.find("graph") == nullptr) written.fail("a job needs `graph`", "name a graph file, here or in `defaults`");
    item.axes = axes_of(whole, importing);
    for (const Axis& axis : item.axes) count = std::min(count * axis.values.size(), most_jobs + 1);
    for (size_t i = 0; i < count && jobs_.size() + count <= most_jobs; ++i)
      names.push_back(filled_name(*name, combined(keys, item.axes, i)));
  } catch (const Error&) {
    // It fails as one job, so that the others still run.
    item.fault = std::current_exception();
    names = {name->text()};
    names_all_jobs_ = false;
  }
  if (jobs_.size() + count > most_jobs)
    written.fail(fmt::format("this takes the manifest past the limit of {} jobs", most_jobs), "sweep fewer values");
  for (size_t i = 0; i < names.size(); ++i) {
    check_job_name(names[i], *name);
    jobs_.push_back({std::move(names[i]), index, static_cast<uint32_t>(i)});
  }
}

// Letter case is ignored, as it is by the file systems of Windows and macOS.
void Manifest::check_names() const {
  std::vector<std::pair<std::string, size_t>> names;
  names.reserve(jobs_.size());
  for (size_t i = 0; i < jobs_.size(); ++i) {
    const bool unfilled = items_[jobs_[i].item].fault && jobs_[i].name.find('{') != std::string::npos;
    if (!unfilled) names.emplace_back(lower_case(jobs_[i].name), i);
  }
  std::sort(names.begin(), names.end());
  for (size_t i = 1; i < names.size(); ++i) {
    if (names[i].first != names[i - 1].first) continue;
    const Job &first = jobs_[names[i - 1].second], &second = jobs_[names[i].second];
    items_[second.item].written.unpacked().fail(
        fmt::format("two jobs are named \"{}\"{}", second.name,
                    first.name == second.name ? "" : ", but for letter case"),
        first.item == second.item
            ? "put what differs between them in the name, as in \"{timeline}\" or \"walk-{speed}\""
            : fmt::format("the first is on line {}; rename one", items_[first.item].written.unpacked().place().line));
  }
}

Manifest::Manifest(const std::filesystem::path& path, const Paths& search_paths, const ImportOptions& import_options,
                   const Value& options)
    : path_(path), folder_(path.parent_path()) {
  const auto add_item = [&](const Value& written) { items_.push_back({PackedValue(written)}); };
  const Value document = read_yaml(path, "jobs", add_item);
  if (!document.is_map()) document.fail("a manifest is a YAML map of keys", "list the bakes under `jobs`");
  check_version(document, manifest_version);
  if (document.find("output") != nullptr || document.find("curves") != nullptr) {
    document.fail("this is a graph or a timeline, where a manifest is expected",
                  "a manifest lists bakes, as in jobs: [{name: walk, graph: hero.yaml, timeline: walk.yaml}]");
  }
  const Fields fields(document, manifest_keys);
  goldens_ = fields.find("goldens") != nullptr ? path_beside(fields["goldens"]) : folder_ / "goldens";
  for (const char* key : {"golden", "tolerance"}) {
    if (const Value* value = fields.find(key)) defaults_ = job_over(defaults_, map_with(key, *value));
  }
  defaults_ = job_over(defaults_, Fields(fields["defaults"], job_keys).map());
  defaults_ = job_over(defaults_, options);
  for (const Value& written : fields["jobs"].items()) add_item(written);
  Importing importing(search_paths, import_options);
  for (uint32_t index = 0; index < items_.size(); ++index) add_jobs(index, importing);
  check_names();
}

Fields Manifest::keys_of(const Job& job) const {
  const Item& item = items_[job.item];
  if (item.fault) std::rethrow_exception(item.fault);
  Value keys = combined(job_over(defaults_, item.written.unpacked()), item.axes, job.combination);
  for (const char* key : {"take", "curves", "depfile"}) {
    const Value* written = keys.find(key);
    if (written == nullptr || written->is_null()) continue;
    const Value filled = Value::scalar(filled_name(*written, keys, job.name), written->place());
    if (key != std::string_view("take") && !is_from_command_line(filled))
      check_job_name(filled.text(), filled, "file name");
    keys = keys.overridden_by(Value::map({{Value::scalar(key, filled.place()), filled}}, keys.place()));
  }
  return {keys, job_keys};
}

void Manifest::for_each_written(const std::function<void(const Value&)>& visit) const {
  visit(defaults_);
  for (const Item& item : items_) visit(item.written.unpacked());
}

GraphChanges graph_changes_of(const Fields& job) {
  GraphChanges changes{{}, job["output"]};
  for (const char* key : {"skeleton", "clips", "importer", "retarget"}) {
    if (const Value* value = job.find(key)) changes.keys = changes.keys.overridden_by(map_with(key, *value));
  }
  return changes;
}

ScenarioRequest scenario_request_of(const Fields& job, const Paths& search_paths) {
  ScenarioRequest request{job.find("timeline") != nullptr ? find_file(job["timeline"], search_paths) : "", job["fps"],
                          job["tick_rate"], job["duration"]};
  request.set.assign(job["set"].entries().begin(), job["set"].entries().end());
  read_pose_options(job, request);
  return request;
}

}  // namespace posebake
