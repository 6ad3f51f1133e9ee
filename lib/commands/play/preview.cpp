#include "commands/play/preview.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/hasher.h"
#include "base/text.h"
#include "commands/play/controls.h"
#include "commands/play/message.h"
#include "commands/report/meshes.h"
#include "commands/report/run_page.h"
#include "engines/engines.h"
#include "platform/machine.h"
#include "platform/stop_request.h"
#include "project/timeline_file.h"

namespace posebake::play {
namespace {

using namespace std::chrono_literals;

constexpr const char* seconds_without_timeline = "5";

// Ends a long run that nobody waits for any more.
struct Outdated : std::exception {};

// A graph or a timeline, whose change leaves every scene as it was.
bool is_own_text(const std::filesystem::path& file) {
  const std::string extension = lower_case(file.extension().string());
  return extension == ".yaml" || extension == ".yml" || is_csv_timeline(file);
}

std::string short_name(const std::filesystem::path& file) {
  const GraphAddress address(file.string());
  return address.in(std::filesystem::path(address.file).filename());
}

}  // namespace

Preview::Preview(PreviewSetup setup) : setup_(std::move(setup)) {
  watch_.add({GraphAddress(setup_.graph.string()).file});
  if (!setup_.request.timeline.empty()) watch_.add({setup_.request.timeline});
  publish(run_anew(), {});
}

std::shared_ptr<const GoodRun> Preview::run_anew() {
  if (!importing_) importing_.emplace(setup_.search_paths, setup_.import_options);
  importing_->forget_outlines();
  ScenarioRequest request = setup_.request;
  request.set.insert(request.set.end(), constants_.entries().begin(), constants_.entries().end());
  if (request.timeline.empty() && request.duration.is_null())
    request.duration = Value::scalar(seconds_without_timeline, {});
  GraphChanges changes = setup_.changes;
  changes.constants = constants_among(request.set, setup_.graph, *importing_, changes.keys);
  const auto loaded = std::make_shared<const LoadedGraph>(load_graph(setup_.graph, *importing_, changes));
  watch_.add(loaded->named_files);
  const Scenario scenario(loaded, request);

  const auto good = std::make_shared<GoodRun>(GoodRun{state_.version + 1, loaded, scenario.schedule.tick_rate});
  for (const Value::Entry& constant : changes.constants.entries())
    good->overridden[constant.name()] = loaded->graph->program.constants().at(constant.name());
  Warnings warnings = loaded->warnings;
  warnings.insert(warnings.end(), scenario.warnings.begin(), scenario.warnings.end());
  Paths files = scenario.files;
  files.insert(files.end(), loaded->named_files.begin(), loaded->named_files.end());
  describe_model(*good, files, warnings);
  // The scene of a file that is no longer watched could be stale by the time that it is named again.
  if (watch_.keep_only(files)) importing_.reset();

  Run run = scenario.run();
  run.kernels = setup_.kernels;
  run.progress = [this, next_look = Clock::now() + 100ms](int64_t /*done*/, int64_t /*of*/) mutable {
    if (!state_.run || Clock::now() < next_look) return;
    if (stop_was_requested() || watch_.has_news()) throw Outdated();
    next_look = Clock::now() + 100ms;
  };
  Warnings shown_on_the_page;
  page::PageData data = run_page_data(
      run, {short_name(setup_.graph), short_name(request.timeline), nullptr, {}, warnings}, shown_on_the_page);
  const JsonList changed = json_list(constants_.entries(), [](const Value::Entry& entry) { return entry.name(); });
  good->description =
      compact_json(data.description.add("controls", controls_json(*loaded->graph).add("changed", changed)));
  good->payload = std::move(data.payload);
  tell_news(warnings);
  return good;
}

// The page keeps its meshes while their digest stays the same.
void Preview::describe_model(GoodRun& run, Paths& files, Warnings& warnings) {
  if (const GoodRun* last = state_.run.get(); last != nullptr && last->loaded->skeleton == run.loaded->skeleton) {
    run.model = last->model;
    run.model_digest = last->model_digest;
  } else {
    model_files_.clear();
    page::Payload payload;
    std::vector<std::string> notes;
    const JsonValue model = page::describe_model(
        setup_.with_mesh ? run.loaded->skeleton->model(warnings, model_files_) : Model{}, payload, notes);
    for (const std::string& note : notes) warnings.push_back({"page-note", {}, note});
    run.model = std::make_shared<std::string>(message_of(model, payload.bytes()));
    Hasher hasher;
    hasher.add(*run.model);
    for (const Joint& joint : run.loaded->graph->rig.skeleton.joints)
      hasher.add(fmt::format("{} {}\n", joint.parent, joint.name));
    run.model_digest = hasher.wide_hex();
  }
  files.insert(files.end(), model_files_.begin(), model_files_.end());
}

void Preview::tell_news(const Warnings& warnings) {
  std::set<std::string> present;
  for (const Diagnostic& warning : warnings) {
    if (!told_.contains(*present.insert(warning.headline()).first)) setup_.tell(warning, "warning");
  }
  told_ = std::move(present);
}

void Preview::publish(std::shared_ptr<const GoodRun> run, std::string error) {
  const std::lock_guard lock(mutex_);
  state_ = {state_.version + 1, std::move(run), std::move(error)};
  changed_.notify_all();
}

void Preview::update() {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, pause_, [&] { return new_constants_.has_value(); });
  const std::optional<Value> constants = std::exchange(new_constants_, std::nullopt);
  lock.unlock();
  const Clock::time_point start = Clock::now();
  const Paths saved = watch_.saved();
  // However many files there are, looking at them takes a twentieth of a core at most.
  pause_ = std::clamp<Clock::duration>(20 * (Clock::now() - start), 3ms, 500ms);
  if (saved.empty() && !constants && start < next_retry_) return;

  // What was just typed into a file must not be hidden by a slider.
  if (!saved.empty()) constants_ = {};
  if (constants) constants_ = *constants;
  if (!std::ranges::all_of(saved, is_own_text)) importing_.reset();
  try {
    publish(run_anew(), {});
    next_retry_ = Clock::time_point::max();
  } catch (const Outdated&) {
    return;
  } catch (const Error& error) {
    fail(error.diagnostic(), start);
  } catch (const std::exception& error) {
    fail({system_fault_code, {}, is_out_of_resources(error) ? "out of memory" : error.what()}, start);
  }
}

void Preview::fail(const Diagnostic& error, Clock::time_point start) {
  // It remembers failures. And the cure may be a file that is not watched, such as one that is missing.
  importing_.reset();
  watch_.add({error.place.file_name()});
  next_retry_ = Clock::now() + std::max<Clock::duration>(1s, 10 * (Clock::now() - start));
  std::string text = error.render("error");
  if (text == state_.error) return;
  setup_.tell(error, "error");
  publish(state_.run, std::move(text));
}

void Preview::set_constants(const Value& constants) {
  const std::lock_guard lock(mutex_);
  for (const auto& [name, value] : constants.entries()) {
    if (!state_.run->loaded->graph->program.constants().contains(name.text()))
      name.fail("the graph has no such constant");
    value.number();
  }
  new_constants_ = constants;
  changed_.notify_all();
}

PreviewState Preview::state_after(int64_t version) const {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, 15s, [&] { return closed_ || state_.version != version; });
  return state_;
}

void Preview::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

}  // namespace posebake::play
