#include "platform/file_kinds.h"

#include <algorithm>

#include "base/text.h"

namespace posebake {
namespace {

struct FormatMark {
  std::string_view format;
  std::string_view first;   // the file begins with this
  std::string_view within;  // and soon has this
};

// A format that is not listed is safe too: it replaces no source of another extension.
constexpr FormatMark format_marks[] = {{"glb", "glTF", R"("generator":"posebake")"},
                                       {"gltf", "{", R"("generator":"posebake")"},
                                       {"fbx", "Kaydara FBX", "posebake"},
                                       {"bvh", "HIERARCHY\n", " Zrotation Xrotation Yrotation\n\t"},
                                       {"csv", "frame,time\n", ""},
                                       {"csv", "frame,time,joint,", ""},
                                       {"csv", "frame,time,curve,", ""},
                                       {"csv", "frame,time,values.", ""},
                                       {"csv", "frame,time,nodes.", ""},
                                       {"csv", "frame,time,root_motion", ""},
                                       {"csv", "frame,time,sockets.", ""},
                                       {"csv", "frame,time,events", ""},
                                       {"csv", "frame,time,hash", ""},
                                       {"exr", "\x76\x2f\x31\x01", "posebake"},
                                       {"crowd table", "{", R"("generator": "posebake")"},
                                       {"crowd mesh", "glTF", R"("generator":"posebake")"},
                                       {"jsonl", R"({"frame":)", ""},
                                       {"json", "{", R"("plan")"},
                                       {"json", "{", R"("title": "posebake )"},
                                       {"hash", "", "# A posebake golden."},
                                       {"stamp", "posebake stamp ", ""},
                                       {"d", "", ": \\\n  "},
                                       {"html", "<!doctype html>", "<!-- This page includes"},
                                       {"dot", "digraph posebake", ""},
                                       {"mmd", "flowchart ", ""},
                                       {"xml", "<?xml", "<testsuites"},
                                       {"md", "### posebake ", ""}};

struct SourceExtension {
  std::string_view extension;
  const char* kind;
};

constexpr const char *document_kind = "a graph, a timeline or a manifest", *scene_kind = "a scene",
                     *image_kind = "an image", *godot_kind = "a file of a Godot project",
                     *unity_kind = "a file of a Unity project";

constexpr SourceExtension source_extensions[] = {{"yaml", document_kind},
                                                 {"yml", document_kind},
                                                 {"json", "a graph or a shard's results"},
                                                 {"csv", "a timeline or a table of poses"},
                                                 {"tsv", "a timeline"},
                                                 {"hash", "a golden"},
                                                 {"bin", "a scene's buffer"},
                                                 {"fbx", scene_kind},
                                                 {"glb", scene_kind},
                                                 {"gltf", scene_kind},
                                                 {"vrm", scene_kind},
                                                 {"bvh", scene_kind},
                                                 {"dae", scene_kind},
                                                 {"obj", scene_kind},
                                                 {"blend", scene_kind},
                                                 {"png", image_kind},
                                                 {"jpg", image_kind},
                                                 {"jpeg", image_kind},
                                                 {"webp", image_kind},
                                                 {"ktx2", image_kind},
                                                 {"exr", image_kind},
                                                 {"tga", image_kind},
                                                 {"tscn", godot_kind},
                                                 {"scn", godot_kind},
                                                 {"tres", godot_kind},
                                                 {"res", godot_kind},
                                                 {"import", godot_kind},
                                                 {"godot", godot_kind},
                                                 {"gd", godot_kind},
                                                 {"controller", unity_kind},
                                                 {"overridecontroller", unity_kind},
                                                 {"anim", unity_kind},
                                                 {"mask", unity_kind},
                                                 {"prefab", unity_kind},
                                                 {"unity", unity_kind},
                                                 {"meta", unity_kind},
                                                 {"cs", unity_kind}};

// A table with a column of times, in any of the encodings that spreadsheets save.
bool looks_like_csv_timeline(std::string_view start) {
  std::string text = lower_case(start);
  std::erase(text, '\0');
  return text.find("time") != std::string::npos && text.find_first_of(",;\t|") != std::string::npos;
}

bool looks_like_json_document(std::string_view start) {
  constexpr std::string_view keys[] = {"\"skeleton\"", "\"include\"", "\"duration\"",
                                       "\"curves\"",   "\"graph\"",   "\"asset\""};
  return std::ranges::any_of(keys, [&](std::string_view key) { return start.find(key) != std::string_view::npos; });
}

}  // namespace

bool looks_like_output(std::string_view format, std::string_view start) {
  return std::ranges::any_of(format_marks, [&](const FormatMark& mark) {
    return mark.format == format && start.starts_with(mark.first) && start.find(mark.within) != std::string_view::npos;
  });
}

bool is_scene_of_another_program(std::string_view format, std::string_view start) {
  const bool is_scene = start.starts_with("glTF") || start.starts_with("Kaydara FBX") || start.starts_with("; FBX") ||
                        (format == "gltf" && start.starts_with('{')) || start.starts_with("HIERARCHY");
  return is_scene && !looks_like_output(format, start);
}

const char* other_kind_of_source(const std::filesystem::path& path, std::string_view format, std::string_view start) {
  if (looks_like_output(format, start)) return nullptr;
  const std::string extension = lower_case(path.extension().string()).erase(0, 1);
  // These extensions serve for sources and for outputs that are nothing like them.
  if (extension == "csv" && format == "csv") return looks_like_csv_timeline(start) ? "a timeline or a log" : nullptr;
  if (extension == "txt" && looks_like_csv_timeline(start.substr(0, start.find('\n')))) return "a timeline or a log";
  if (extension == "json" && format == "json") return looks_like_json_document(start) ? document_kind : nullptr;
  const auto* source = std::ranges::find(source_extensions, extension, &SourceExtension::extension);
  return extension == format || source == std::end(source_extensions) ? nullptr : source->kind;
}

}  // namespace posebake
