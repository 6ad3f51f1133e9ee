#pragma once

#include "base/error.h"
#include "io/system.h"
#include "rig/model.h"
#include "rig/recording.h"

// Whole-animation writers. Each gives the same bytes for the same arguments; the caller commits the file.
namespace posebake {

enum class UpAxis { y, z };

struct ExportOptions {
  // For FBX and BVH; glTF is always metres and +Y up.
  double units_per_metre = 1;
  UpAxis up = UpAxis::y;

  // Keys are dropped while no joint strays further than this in model space, in metres. 0 keeps every frame.
  double reduce = 0;
};

struct Export {
  const Skeleton& skeleton;
  const Recording& recording;
  const Model* model = nullptr;  // none: joints only
  ExportOptions options;
};

struct ExportReport {
  Warnings warnings;  // what the format could not hold

  // Set when keys were reduced.
  int64_t keys_before = 0;
  int64_t keys_after = 0;
  double error_reached = 0;
};

ExportReport write_glb(const Export& what, OutputFile& out);

// One file: the buffer is embedded, so that a failed run cannot leave a mismatched pair.
ExportReport write_gltf(const Export& what, OutputFile& out);
ExportReport write_fbx(const Export& what, OutputFile& out);
ExportReport write_bvh(const Export& what, OutputFile& out);

}  // namespace posebake
