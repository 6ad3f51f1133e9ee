#include "commands/play/answers.h"

#include <fmt/core.h>

#include <limits>

#include "base/path_text.h"
#include "base/text.h"
#include "commands/play/message.h"
#include "platform/new_file.h"
#include "text/yaml.h"

namespace posebake::play {
namespace {

const Value& member_of(const Value& asked, const char* key) {
  const Value* found = asked.is_map() ? asked.find(key) : nullptr;
  if (found == nullptr) asked.fail(fmt::format("the request lacks `{}`", key));
  return *found;
}

int count_in(const Value& asked, const char* key) {
  return member_of(asked, key).integer(0, std::numeric_limits<int>::max());
}

// Nothing that the page sends can lead out of the folder, or make a file that another program runs.
std::string timeline_name(const Value& written) {
  constexpr size_t longest = 200;
  std::string name(trimmed(written.text()));
  if (name.empty() || name.size() > longest || name.starts_with('.') || printable(name) != name ||
      name.find_first_of("/\\:") != std::string::npos)
    throw Error({}, "this cannot be a recording's name",
                "write a plain name, with no folder; --record-to chooses the folder");
  return lower_case(name).ends_with(".yaml") ? name : name + ".yaml";
}

}  // namespace

std::string Answers::html() {
  std::string html = fmt::format("{}<div id=\"served\"></div>{}", page::html_before_data(), page::html_after_data());
  constexpr std::string_view policy = "default-src 'none';";
  return html.insert(html.find(policy) + policy.size(), " connect-src 'self';");
}

std::string Answers::next_run(const Value& asked) const {
  const PreviewState state = preview_.state_after(count_in(asked, "version"));
  const GoodRun& run = *state.run;
  JsonObject head{
      {"version", state.version}, {"error", state.error}, {"run", run.version}, {"model", run.model_digest}};
  if (run.version == count_in(asked, "run")) return message_of(head);
  return message_of(head.add("description", RawJson{run.description}), run.payload);
}

std::string Answers::start_live() {
  const std::shared_ptr<const GoodRun> run = preview_.state().run;
  live_ = std::make_unique<LiveRun>(run->loaded, run->tick_rate, *preview_.setup().kernels);
  live_constants_ = run->overridden;
  return message_of(
      JsonObject{{"live", ++live_number_}, {"run", run->version}, {"description", live_->page_data().description}});
}

std::string Answers::save(const Value& name) const {
  const std::filesystem::path path = normal_path(folder_ / timeline_name(name));
  const std::string timeline = live_->timeline_text();
  // A timeline cannot hold these.
  std::string options = preview_.setup().bake_options;
  for (const auto& [constant, value] : live_constants_) options += fmt::format(" --set {}={}", constant, value);
  const std::string remark = options.empty() ? "" : fmt::format("# Recorded with{}\n", options);
  write_new_file(path, remark + timeline);
  return message_of(JsonObject{{"file", path_text(path)}, {"options", options}, {"hash", live_->digest()}});
}

std::optional<std::string> Answers::answer(std::string_view topic, const std::string& question) {
  const Value asked = parse_yaml(std::make_shared<SourceFile>(SourceFile{"the request", question}));
  if (topic == "run") return next_run(asked);
  if (topic == "model") return *preview_.state().run->model;
  if (topic == "constants") {
    preview_.set_constants(asked);
    return message_of({});
  }
  const std::lock_guard lock(live_mutex_);
  if (topic != "live" && topic != "step" && topic != "point" && topic != "save") return std::nullopt;
  // A page that only plays its own run again names it, and one that takes over does not.
  if (topic == "live" && (!asked.is_map() || asked.find("live") == nullptr)) return start_live();
  if (!live_ || count_in(asked, "live") != live_number_)
    throw Error({controls_taken, {}, "another page has taken the controls"});
  if (topic == "live") return start_live();
  if (topic == "step") return live_->step(member_of(asked, "frames"));
  if (topic == "save") return save(member_of(asked, "name"));
  const int node = member_of(asked, "node").integer(0, static_cast<int>(live_->graph().nodes.size()) - 1);
  return message_of(live_->changes_for_point(node, member_of(asked, "at")));
}

}  // namespace posebake::play
