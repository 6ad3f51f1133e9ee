#include <fmt/core.h>

#include <map>
#include <utility>

#include "base/map_with.h"
#include "base/path_text.h"
#include "base/text.h"
#include "commands/report/side_by_side_page.h"
#include "commands/retarget/conversion.h"
#include "commands/retarget/sources.h"
#include "formats/animation_file.h"
#include "formats/fbx/writer/writer.h"
#include "formats/gltf/writer/writer.h"
#include "formats/import.h"
#include "formats/scene/anatomy_hints.h"
#include "platform/file_system.h"
#include "project/input_survey.h"
#include "running.h"
#include "text/yaml.h"
#include "timeline/load.h"

namespace posebake::cli {
namespace {

const std::vector<std::string> retarget_formats{"glb", "fbx"};

// The file may be a piece of a graph, with the map under `retarget`.
Value read_map(const std::filesystem::path& path) {
  const Value document = read_yaml(path);
  const Value* wrapped = document.is_map() && document.entries().size() == 1 ? document.find("retarget") : nullptr;
  return Fields(wrapped != nullptr ? *wrapped : document, retarget_map_keys).map();
}

RetargetRequest retarget_request_of(const Arguments& arguments) {
  RetargetRequest request;
  if (arguments.has("--map")) request.map = read_map(arguments.text("--map"));
  if (arguments.has("--hands")) {
    const Value hands = arguments.value("--hands");
    request.map = request.map.overridden_by(map_with("hands", hands));
  }
  if (arguments.has("--forward")) {
    constexpr Vec3 axes[] = {{0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {-1, 0, 0}};
    request.forward = axes[arguments.value("--forward").choice({"z", "-z", "x", "-x"}, "forward axes")];
  }
  return request;
}

// --source-units and --source-up are about the clips.
ImportOptions skeleton_options_of(const Arguments& arguments) {
  ImportOptions options = import_options_of(arguments);
  options.space = {};
  return options;
}

// The takes of some files, and the one output that holds them.
struct Delivery {
  std::vector<SourceScene> sources;
  Output output;
};

class RetargetRun {
 public:
  explicit RetargetRun(const Arguments& arguments)
      : arguments_(arguments),
        onto_(import_scene(arguments.text("--onto"), skeleton_options_of(arguments))),
        conversion_(*onto_, retarget_request_of(arguments),
                    arguments.has("--fps") ? std::optional(read_frame_rate(arguments.value("--fps"))) : std::nullopt),
        sources_(find_source_scenes(arguments.all("FILE"), arguments.text("--onto"), arguments.text("--out"))) {
    print_warnings(onto_->import_warnings);
  }

  int print_map() const {
    print(conversion_.map_text(*import_scene(sources_[0].path, import_options_of(arguments_))));
    return done;
  }

  int convert() {
    const std::vector<Delivery> deliveries = plan();
    Warnings warnings;
    Paths textures;
    if (!arguments_.has("--no-mesh")) model_ = onto_->model(warnings, textures);
    print_warnings(warnings);
    run_files().check_outputs();
    // Results take their sources' names, and `-o mocap/*.fbx` names a source, so a capture is easily in the way.
    for (const Delivery& delivery : deliveries) {
      if (!arguments_.has("--force")) refuse_foreign_scene(delivery.output);
    }
    int status = done;
    for (const Delivery& delivery : deliveries) {
      const size_t before = converted_.size();
      try {
        deliver(delivery);
      } catch (const Error& error) {
        // One bad file of a folder does not hold up the others.
        if (deliveries.size() == 1 || error.fault() == Fault::system) throw;
        print_message(error.diagnostic().render("error"));
        converted_.resize(before);
        status = static_cast<int>(Fault::input);
      }
    }
    if (converted_.empty() && status == done) throw no_takes({});
    const std::string report = arguments_.has("--json") ? conversion_json(converted_) : conversion_text(converted_);
    (is_standard_output(arguments_.text("--out")) ? print_message : print)(report);
    return status;
  }

 private:
  Error no_takes(const Place& place) const {
    if (!arguments_.has("--take")) return {place, "there is no take to retarget", "name a file that has animation"};
    return {place, "no take fits " + listed(arguments_.all("--take")), "`posebake inspect FILE` lists a file's takes"};
  }

  std::vector<Delivery> plan() {
    const std::filesystem::path out = arguments_.text("--out");
    const bool to_folder = out != "-" && (!out.has_extension() || is_folder(out)) && !is_standard_output(out.string());
    const std::string& format =
        retarget_formats[to_folder && !arguments_.has("--format") ? 0 : format_of(arguments_, retarget_formats)];
    Paths inputs{arguments_.text("--onto")};
    std::vector<Delivery> deliveries;
    std::map<std::filesystem::path, std::filesystem::path> source_of_result;
    for (const SourceScene& source : sources_) {
      inputs.push_back(source.path);
      if (!to_folder) continue;
      const std::filesystem::path result = (out / source.name).replace_extension(format);
      if (const auto [other, is_first] = source_of_result.emplace(result, source.path); !is_first) {
        throw Error(
            Place::of_file(result.string()),
            fmt::format("this would be the result of both {} and {}", path_text(other->second), path_text(source.path)),
            "rename one, or convert them in two runs to two folders");
      }
      deliveries.push_back({{source}, {result, "the output", format}});
    }
    if (!to_folder) deliveries.push_back({sources_, {out, "the output", format}});
    run_files().add_inputs(inputs);
    survey_scenes(run_files(), inputs, import_options_of(arguments_));
    for (const Delivery& delivery : deliveries) run_files().add_output(delivery.output);
    if (arguments_.has("--html")) page_ = add_output(arguments_, "--html", "html");
    return deliveries;
  }

  void deliver(const Delivery& delivery) {
    std::vector<Recording> takes;
    const size_t first = converted_.size();
    for (const SourceScene& source : delivery.sources) {
      const std::shared_ptr<const Scene> scene = import_scene(source.path, import_options_of(arguments_));
      const HumanoidHints hints = anatomy_hints_of(*scene);
      Warnings warnings = scene->import_warnings;
      const std::vector<size_t> chosen = choose_takes(*scene, arguments_.all("--take"));
      if (chosen.empty() && !source.found_in_folder && (scene->takes.empty() || sources_.size() == 1))
        throw no_takes(Place::of_file(source.path.string()));
      for (const size_t take : chosen) {
        takes.push_back(conversion_.convert(*scene, hints, take, converted_.emplace_back(), warnings));
        if (page_) write_page(animation_of(scene, scene->takes[take].name), takes.back(), warnings);
      }
      print_warnings(warnings);
    }
    if (takes.empty()) return;
    name_takes_apart(takes, std::span(converted_).subspan(first));
    OutputFile out(run_files(), delivery.output);
    const auto write = delivery.output.format == "fbx" ? write_fbx_takes : write_glb_takes;
    print_warnings(write(onto_->skeleton, takes, model_ ? &*model_ : nullptr, {.source = onto_->notes}, out).warnings);
    out.commit();
  }

  // Of the first take alone.
  void write_page(const Animation& source, const Recording& result, Warnings& warnings) {
    OutputFile out(run_files(), std::exchange(page_, std::nullopt).value_or(Output{}));
    write_side_by_side_page(
        source,
        {.name = onto_->path.filename().string(), .skeleton = onto_->skeleton, .recording = result, .scene = onto_},
        out, warnings);
    out.commit();
  }

  const Arguments& arguments_;
  std::shared_ptr<const Scene> onto_;
  Conversion conversion_;
  std::vector<SourceScene> sources_;
  std::optional<Model> model_;
  std::optional<Output> page_;
  std::vector<ConvertedTake> converted_;
};

int run_retarget(const Arguments& arguments) {
  if (arguments.has("--print-map") == arguments.has("--out")) {
    throw Error({}, "retarget takes either -o or --print-map",
                "for example: posebake retarget walk.fbx --onto hero.glb -o walk.glb");
  }
  if (is_standard_output(arguments.text("--html")))
    throw Error({}, "--html takes a file to write", "for example: --html walk.html");
  RetargetRun run(arguments);
  return arguments.has("--print-map") ? run.print_map() : run.convert();
}

}  // namespace

Command retarget_command() {
  return {
      "retarget",
      "Convert takes to another humanoid's skeleton",
      {"posebake retarget moves.fbx --onto hero.glb -o hero_moves.glb",
       "posebake retarget mocap --onto hero.fbx -o converted --format fbx",
       "posebake retarget walk.bvh --onto hero.glb --print-map > map.yaml"},
      Options{{"FILE", nullptr, "files with takes, or folders of them", Option::Count::at_least_one},
              {"--onto", "FILE", "the character that is to play them", Option::Count::required},
              {"-o,--out", "FILE", "a glb or fbx for all the takes, or a folder for a file from each"},
              {"--format", "glb|fbx", "in place of the extension of -o (default for a folder: glb)"},
              {"--take", "NAME", "only the takes that fit this name or glob", Option::Count::any},
              {"--map", "FILE", "a retarget map that corrects what is guessed"},
              {"--print-map", nullptr, "print the map for the first file, to edit, and convert nothing"},
              {"--hands", "free|together", "whether hands that meet in the source are kept together (default: free)"},
              {"--forward", "z|-z|x|-x", "the way the result faces (default: the way the skeleton rests)"},
              {"--fps", "RATE", "frames a second (default: each take's own)"},
              {"--no-mesh", nullptr, "write only joints and takes"},
              {"--html", "FILE", "also write a page with the first take's source and result side by side"},
              {"--force", nullptr, "replace scenes that another program wrote"},
              {"--json", nullptr, "print the error that remains as JSON"}} +
          import_options(),
      run_retarget};
}

}  // namespace posebake::cli
