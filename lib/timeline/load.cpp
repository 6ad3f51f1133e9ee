#include "timeline/load.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "timeline/log.h"

namespace posebake {
namespace {

const Keys curve_keys{"a curve",
                      {{"keys", "![[any]]", "a list of [time, value]"},
                       {"interpolation", "'step'|'linear'|'cubic'", "how it moves between keys (linear)"}}};

Vec3 read_part_or_all(const InputPart& target, const Value& value) {
  return target.part < 0 ? target.input->read(value) : Vec3{target.input->read_part(value)};
}

// The input that an entry names, which must be of a kind that belongs under this key of a timeline.
InputPart input_under(std::string_view section, const Value& name, std::span<const Input> inputs) {
  const InputPart target = find_input(name, inputs);
  const Input& input = *target.input;
  const bool is_trigger = input.kind == Input::Kind::trigger, is_request = input.kind == Input::Kind::request;
  if (section == (is_trigger ? "triggers" : is_request ? "requests" : "curves")) return target;
  const std::string what =
      section == "curves" ? "and has no curve" : fmt::format("not a {}", section.substr(0, section.size() - 1));
  name.fail(fmt::format("\"{}\" is a {}, {}", input.name, input.kind_name(), what),
            is_trigger   ? fmt::format("list its times under `triggers`, as in {}: [1, 2.5]", input.name)
            : is_request ? fmt::format("list it under `requests`, as in {}: [[1.5, {}]]", input.name,
                                       input.options.empty() ? "0" : input.options[0])
                         : fmt::format("put it under `curves`, or declare it as a {} in the graph",
                                       section.substr(0, section.size() - 1)));
}

void load_trigger(const Value::Entry& entry, std::span<const Input> inputs, Timeline& timeline) {
  const Input& input = *input_under("triggers", entry.key, inputs).input;
  std::vector<Trigger::Firing> firings;
  for (const Value& time : entry.value.one_or_more()) firings.push_back({time.number(0, largest_key)});
  add_trigger(timeline, input, std::move(firings), entry.key);
}

void load_request(const Value::Entry& entry, std::span<const Input> inputs, Timeline& timeline) {
  const Input& input = *input_under("requests", entry.key, inputs).input;
  std::vector<Trigger::Firing> firings;
  for (const Value& pair : entry.value.one_or_more()) {
    if (!pair.is_list() || pair.items().size() != 2) {
      pair.fail("a request is a pair of a time and what it asks for",
                fmt::format("write a list of them, as in [[1.5, {}]]", input.options.empty() ? "0" : input.options[0]));
    }
    firings.push_back({pair.items()[0].number(0, largest_key), input.read_part(pair.items()[1])});
  }
  add_trigger(timeline, input, std::move(firings), entry.key);
}

void load_curve(const Value::Entry& entry, std::span<const Input> inputs, Timeline& timeline, Warnings& warnings) {
  const InputPart target = input_under("curves", entry.key, inputs);
  Value keys = entry.value;
  Curve::Shape shape = Curve::Shape::linear;
  const bool long_form = keys.is_map() && (target.count() == 1 || keys.find("keys") || keys.find("interpolation"));
  if (long_form) {
    const Fields fields(entry.value, curve_keys);
    keys = fields["keys"];
    if (const Value* word = fields.find("interpolation")) shape = read_interpolation(*word);
  }
  if (keys.is_list() && keys.items().empty()) keys.fail("a curve needs at least one key", "write [[0, VALUE]]");
  CurveBuilder builder(target, shape);
  const auto add_key = [&](double time, const Value& value) {
    if (std::optional<Diagnostic> warning = builder.add_key(time, read_part_or_all(target, value))) {
      warning->place = value.place();
      warnings.push_back(std::move(*warning));
    }
  };
  if (long_form || (keys.is_list() && (target.count() == 1 || keys.items()[0].is_list()))) {
    for (const Value& key : keys.items()) {
      if (!key.is_list() || key.items().size() != 2) {
        key.fail("a key is a pair of a time and a value",
                 fmt::format("write the curve as {}, with decimal points", target.count() == 1 ? "[[0, 0], [1.5, 2]]"
                                                                           : target.count() == 2
                                                                               ? "[[0, [0, 0]], [1.5, [1, 2]]]"
                                                                               : "[[0, [0, 0, 0]], [1.5, [1, 0, 2]]]"));
      }
      const double time = key.items()[0].number(-largest_key, largest_key);
      if (!builder.is_next(time)) builder.refuse_order(time, key.items()[0].place());
      add_key(time, key.items()[1]);
    }
  } else {
    add_key(0, keys);
  }
  builder.add_to(timeline, entry.key);
}

}  // namespace

const Keys timeline_keys{
    "a timeline",
    {{"version", "integer", "the format's version (1)"},
     {"duration", "number", "seconds (the last key or trigger, rounded up to a frame)"},
     {"fps", "number|text", "frames a second, such as 30, 29.97 or 30000/1001 (30)"},
     {"tick_rate", "number|text", "how often the graph advances, a second (fps)"},
     {"curves", "{number|bool|[any]|{number}|@}", "for each input, a constant or [time, value] keys", &curve_keys},
     {"triggers", "{number|[number]}", "for each trigger, the times at which it fires"},
     {"requests", "{[[any]]}", "for each request, a list of [time, what it asks for]"},
     {"log", "@", "a game's own CSV log, and which of its columns feed which inputs", &log_keys},
     {"assertions", "[any]", "what must hold in a run; `check` and `verify` enforce it"}}};

FrameRate read_frame_rate(const Value& value) {
  constexpr double slowest = 0.001, fastest = 10'000;
  const std::vector<std::string_view> parts = split(value.text(), '/');
  const std::optional<double> frames = parse_number(parts[0]);
  const std::optional<double> seconds = parts.size() == 1 ? 1 : parse_number(parts.back());
  if (parts.size() > 2 || !frames || !seconds || *frames <= 0 || *seconds <= 0) {
    value.fail(fmt::format("\"{}\" is not a frame rate", shortened(value.text())),
               "write a number above 0, such as 30, 29.97 or 30000/1001");
  }
  const FrameRate rate{*frames, *seconds};
  if (rate.per_second() < slowest || rate.per_second() > fastest || *seconds > 1e9 || *seconds < 1e-9) {
    value.fail(fmt::format("a rate of {} is past the limit", value.text()),
               fmt::format("use {} to {} frames a second", slowest, fastest));
  }
  return rate;
}

void set_input(Timeline& timeline, const InputPart& target, const Value& value) {
  const Vec3 numbers = read_part_or_all(target, value);
  for (int i = 0; i < target.count(); ++i) timeline.hold_part(*target.input, target.first() + i, numbers[i]);
}

Timeline load_timeline(const Value& document, std::span<const Input> inputs, Warnings& warnings,
                       const Paths& search_paths) {
  check_version(document, 1);
  if (document.find("skeleton") != nullptr) {
    document.fail("this is a graph, where a timeline is expected", "name the graph first and the timeline second");
  }
  const Fields fields(document, timeline_keys);
  Timeline timeline{document.place()};
  if (const Value* duration = fields.find("duration")) {
    timeline.duration = duration->number(0);
    timeline.place = duration->place();
  }
  if (const Value* rate = fields.find("fps")) timeline.frame_rate = read_frame_rate(*rate);
  if (const Value* rate = fields.find("tick_rate")) timeline.tick_rate = read_frame_rate(*rate);
  for (const Value::Entry& entry : fields["curves"].entries()) load_curve(entry, inputs, timeline, warnings);
  for (const Value::Entry& entry : fields["triggers"].entries()) load_trigger(entry, inputs, timeline);
  for (const Value::Entry& entry : fields["requests"].entries()) load_request(entry, inputs, timeline);
  if (const Value* log = fields.find("log")) add_log(timeline, *log, inputs, search_paths, warnings);
  warn_of_late_start(timeline, document.place(), warnings);
  timeline.assertions = fields["assertions"];
  return timeline;
}

}  // namespace posebake
