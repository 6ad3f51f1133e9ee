#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "formats/scene/source_notes.h"
#include "rig/corrections.h"
#include "rig/model.h"
#include "rig/recording.h"
#include "rig/take.h"

namespace posebake {

enum class Importer {
  exact,   // FBX and glTF numbers from the file's own records; other formats through Assimp
  assimp,  // Assimp's own keys for any file
};

enum class SourceUp { y, z };

// What the user knows of a file, in place of what it says or what is guessed.
struct SourceSpace {
  std::optional<double> metres_per_unit;
  std::optional<SourceUp> up;

  bool operator==(const SourceSpace&) const = default;
};

struct ImportOptions {
  Importer importer = Importer::exact;

  // Lets a scene use buffers and textures from outside its own folder tree.
  bool allow_outside_files = false;

  bool importer_was_asked_for = false;  // so it overrides a graph's
  SourceSpace space;
};

struct TakeInfo {
  std::string name;
  double duration = 0;
  double frame_rate = 0;  // the file's own, or 0 if it states none
  double start = 0;       // seconds on the file's own time line, at the take's time 0
};

// A node as the file has it, joint or not.
struct FileNode {
  std::string name;  // may be empty, or another's too
  int parent = -1;
  Transform rest;
  int joint = -1;
  int skin = -1;  // for a bone, the first skin that has it; all of an FBX's bones count as one
  bool has_mesh = false;
  bool is_skinned = false;
  std::vector<std::pair<std::string, int>> morphs = {};  // each target's name, which may be empty, and its curve
};

// An imported file, converted to metres and +Y up. Takes and meshes are converted when asked for, since most runs need
// few takes and no mesh. Safe to use from several threads.
class Scene {
 public:
  virtual ~Scene() = default;

  // A take on this scene's own skeleton.
  virtual Take take(size_t index, Warnings& warnings) const = 0;

  // Only those that really make this take's poses other than 1.0's were.
  virtual Corrections take_corrections(size_t /*index*/) const { return {}; }

  // Further files that it reads, such as textures, are added to `files_read`.
  virtual Model model(Warnings& warnings, std::vector<std::filesystem::path>& files_read) const = 0;

  // In the file's order, for those who must name things as an engine's importer does. Only glTF and FBX give them.
  virtual std::vector<FileNode> file_nodes() const { return {}; }

  // The exact frames and events of a take that posebake baked; nothing for any other.
  virtual std::optional<Recording> recording(size_t /*take*/ = 0) const { return std::nullopt; }

  std::filesystem::path path;
  std::string format;             // "glTF 2.0", "FBX 7.4 binary"
  double metres_per_unit = 1;     // of the file, before conversion
  std::string up_axis = "+y";     // of the file, before conversion
  bool space_is_guessed = false;  // the format states neither
  int top_nodes = 0;              // of an FBX file, whether they are joints or not
  Skeleton skeleton;
  SourceNotes notes;
  Corrections skeleton_corrections;          // those that make the rest pose other than 1.0's was
  std::vector<TakeInfo> takes;               // in the file's order, with unique names
  std::vector<std::filesystem::path> files;  // `path`, and the buffers that poses come from
  Warnings import_warnings;
  std::map<std::string, int> stated_roles;  // the joints that the file itself names for a humanoid's roles
  std::map<int, double> folded_scales;      // by root joint: a scale of the file's that went into the lengths below
};

}  // namespace posebake
