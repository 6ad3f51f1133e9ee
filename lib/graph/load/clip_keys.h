#pragma once

#include "base/fields.h"
#include "graph/load/assets.h"

// What a graph says about one file or one clip.
namespace posebake {

extern const Keys source_keys;  // a file, and how it is read
extern const Keys clip_keys;

// An entry of `clips` as a map, with `FILE#TAKE` as {file, take}.
Value long_form(const Value& clip);

// `skeleton`, or an entry of `libraries`, as a map of `source_keys`.
Value source_of(const Value& written);

Renames with_renames(Renames renames, const Value& more);

// The names by which a library's takes can be played, each with its take's index.
std::vector<std::pair<std::string, size_t>> library_names(const std::vector<TakeFile::Entry>& takes);

// Of a path as it is written. A library that has one take lends it this name too.
std::string stem_of(const Value& path);

// A clip that has no keys yet, and how to make them.
struct ClipRecipe {
  std::unique_ptr<GraphClip> clip;
  std::shared_ptr<const TakeFile> file;
  size_t take = 0;
  double start = 0;  // in the take
  double end = 0;
  Renames renames;
  double closing_frame = 0;  // seconds that `close_loop` adds after `end`
  bool mirrored = false;
  Value retarget = {};  // the clip's own key
  std::optional<RootMotionSource> root_motion;
  bool finds_markers = false;
};

// `renames` are the graph's.
ClipRecipe read_clip(const Value& name, const Fields& fields, const std::shared_ptr<const TakeFile>& file,
                     const Skeleton& skeleton, const Renames& renames);

}  // namespace posebake
