#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "commands/diff/describe.h"
#include "commands/diff/takes.h"
#include "commands/report/comparison_page.h"
#include "commands/report/side_by_side_page.h"
#include "formats/import.h"
#include "project/input_survey.h"
#include "running.h"

namespace posebake::cli {
namespace {

// JOINT=METRES,DEGREES
Value::Entry read_joint_tolerance(const std::string& text) {
  const auto scalar = [](std::string_view part) { return Value::scalar(std::string(part), Place::of_file("--joint")); };
  const size_t equals = text.rfind('=');
  const std::vector<std::string_view> numbers = split(std::string_view(text).substr(equals + 1), ',');
  if (equals == std::string::npos || numbers.size() != 2)
    scalar(text).fail(fmt::format("\"{}\" is not a joint's tolerance", text), "write --joint JOINT=METRES,DEGREES");
  const Value joint = scalar(text.substr(0, equals));
  return {joint, Value::map({{scalar("position"), scalar(numbers[0])}, {scalar("rotation"), scalar(numbers[1])}},
                            joint.place())};
}

// The options are the keys of a manifest's `tolerance`.
CompareOptions compare_options_of(const Arguments& arguments) {
  std::vector<Value::Entry> keys, joints;
  for (const std::string key : {"position", "rotation", "scale", "curve", "event"}) {
    if (arguments.has("--" + key)) keys.push_back({Value::scalar(key, {}), arguments.value("--" + key)});
  }
  for (const std::string& text : arguments.all("--joint")) joints.push_back(read_joint_tolerance(text));
  keys.push_back({Value::scalar("joints", {}), Value::map(std::move(joints), {})});
  const Tolerance tolerance = read_tolerance(Value::map(std::move(keys), {}));
  return {tolerance, !tolerance.exact(), arguments.has("--shared")};
}

void write_overlay(Comparison comparison, const Arguments& arguments, OutputFile& out) {
  const auto label = [&](const std::string& side) {
    return side + ": " + std::filesystem::path(arguments.text(side)).filename().string();
  };
  Warnings warnings;
  write_comparison_page(std::move(comparison), {label("A"), label("B")}, out, warnings);
  out.commit();
  print_warnings(warnings);
}

int write_side_by_side(const Animation& a, const Animation& b, OutputFile& out) {
  Warnings warnings;
  write_side_by_side_page(a, b, out, warnings);
  out.commit();
  print_warnings(warnings);
  return done;
}

// The option that a failed comparison most likely lacks.
std::string hint_for(const Comparison& comparison, const Arguments& arguments) {
  const auto one_is = [&](std::string_view format) {
    const auto is_it = [&](const Side& side) {
      return side.scene ? side.scene->format.starts_with(format) : format == "csv";
    };
    return is_it(comparison.sides[0]) != is_it(comparison.sides[1]);
  };
  const bool exact = comparison.options.tolerance.exact();
  if (comparison.rates_differ && exact) return "  give a tolerance to compare across frame rates\n";
  if (comparison.ranges.empty()) return "";
  if (exact && (one_is("FBX") || one_is("BVH")))
    return "  give a tolerance to compare across formats, such as --position 0.0001 --rotation 0.01\n";
  if (const std::optional<JointError> noise = tolerance_for_noise(comparison))
    return fmt::format("  {}\n", noise_advice(*noise));
  const bool needs_axes = one_is("csv") && one_is("BVH") && !arguments.has("--skeleton");
  return needs_axes ? "  a BVH has no joint axes; give the csv's own with --skeleton FILE\n" : "";
}

std::string indented_text(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += fmt::format("{}{}\n", text.empty() ? "" : "  ", printable(line));
  return text;
}

int print_as_text(const AnimationFile& file) {
  const std::vector<std::string> takes = file.takes();
  if (takes.size() < 2) print(animation_text(on_own_frames(file.read())));
  for (size_t i = 0; takes.size() > 1 && i < takes.size(); ++i)
    print(fmt::format("take {}\n{}", printable(takes[i]), animation_text(on_own_frames(file.read(takes[i])))));
  return done;
}

// A single take that the other file does not have by name is more likely meant for one of them.
bool compares_by_name(const TakePairs& pairs) {
  const auto [fewer, more] = std::minmax({pairs.only[0].size(), pairs.only[1].size()});
  return pairs.shared.empty() ? fewer > 1 : pairs.shared.size() + more > 1;
}

int run_diff(const Arguments& arguments) {
  if (arguments.has("--text") == arguments.has("B")) {
    throw Error({}, "diff takes two animations, or one with --text", "for example: posebake diff old.glb new.glb");
  }
  if (arguments.has("--html") && (arguments.has("--text") || arguments.text("--html") == "-")) {
    throw Error({}, "--html takes two animations and a file to write",
                "for example: posebake diff old.glb new.glb --html diff.html");
  }
  if (arguments.has("--side-by-side") && !arguments.has("--html")) {
    throw Error({}, "--side-by-side needs --html",
                "for example: posebake diff walk.bvh hero.glb --html both.html --side-by-side");
  }
  const CompareOptions options = compare_options_of(arguments);
  const ImportOptions importing = import_options_of(arguments);
  const AnimationFile a(arguments.text("A"), importing);
  if (arguments.has("--text")) return print_as_text(a);
  const AnimationFile b(arguments.text("B"), importing);
  const auto rig = arguments.has("--skeleton") ? import_scene(arguments.text("--skeleton"), importing) : nullptr;
  for (const std::shared_ptr<const Scene>& scene : {a.scene(), b.scene()}) {
    if (scene) print_warnings(scene->import_warnings);
  }
  std::optional<OutputFile> page;
  if (arguments.has("--html")) {
    for (const std::shared_ptr<const Scene>& scene : {a.scene(), b.scene(), rig}) {
      if (scene) survey_scenes(run_files(), {scene->path}, importing);
    }
    page.emplace(run_files(), add_output(arguments, "--html", "html"));
    if (arguments.has("--side-by-side")) return write_side_by_side(a.read(), b.read(), *page);
  }
  if (const TakePairs pairs(a.takes(), b.takes()); compares_by_name(pairs)) {
    TakesDifference all = compare_takes(a, b, pairs, options);
    print(arguments.has("--json") ? all.json : indented_text(all.lines));
    if (page && all.shown) write_overlay(std::move(*all.shown), arguments, *page);
    return all.same ? done : found_something;
  }
  Animation first = a.read();
  Comparison comparison = compare(align(std::move(first), b.read(), rig ? &rig->skeleton : nullptr), options);
  print(arguments.has("--json") ? readable_json(comparison_json(comparison))
                                : indented_text(describe(comparison)) + hint_for(comparison, arguments));
  const int status = comparison.same() ? done : found_something;
  if (page) write_overlay(std::move(comparison), arguments, *page);
  return status;
}

}  // namespace

Command diff_command() {
  return {"diff",
          "Compare two animations",
          {"posebake diff old.glb new.glb", "posebake diff baked.glb engine.csv --position 0.001 --rotation 0.1"},
          Options{{"A", nullptr, "a pose csv or any animated file; takes are compared by name, or FILE#TAKE picks one",
                   Option::Count::required},
                  {"B", nullptr, "another"},
                  {"--position", "METRES", "how far a joint may deviate in model space (default: exact)"},
                  {"--rotation", "DEGREES", "how far it may rotate (default: exact)"},
                  {"--scale", "SHARE", "how far its scale may differ (default: the number of --position)"},
                  {"--curve", "AMOUNT", "how far a named curve may differ (default: the number of --position)"},
                  {"--event", "SECONDS", "how far an event may move"},
                  {"--joint", "JOINT=METRES,DEGREES", "a tolerance for a joint, or a glob of them, and all below",
                   Option::Count::any},
                  {"--shared", nullptr, "ignore the joints, frames, curves and events that only one side has"},
                  {"--skeleton", "FILE", "the hierarchy for a csv (default: the other side's)"},
                  {"--json", nullptr, "print the result as JSON"},
                  {"--html", "FILE", "also write a page with both poses overlaid and the error plotted"},
                  {"--side-by-side", nullptr, "with --html, show two rigs next to each other and compare nothing"},
                  {"--text", nullptr, "print A alone as text, for git's textconv"},
                  machine_options().front()} +
              import_options(),
          on_asked_threads<run_diff>};
}

}  // namespace posebake::cli
