#pragma once

#include "base/error.h"
#include "formats/scene/source_notes.h"
#include "kernels/exports.h"
#include "platform/system.h"
#include "rig/model.h"
#include "rig/recording.h"
#include "text/json.h"

// What the whole-animation writers take and give. Each gives the same bytes for the same arguments; the caller commits
// the file.
namespace posebake {

enum class UpAxis { y, z };

enum class CrowdTexture { matrices, vertices };

struct ExportOptions {
  // For FBX and BVH; glTF is always metres and +Y up.
  double units_per_metre = 1;
  UpAxis up = UpAxis::y;

  // Keys are dropped while no joint deviates by more than this in model space, in metres. 0 keeps every frame.
  double reduce = 0;

  // For a glb golden: the names of the corrections that its poses have had.
  std::vector<std::string> corrections = {};

  bool events = false;  // for FBX; glTF always has them
  CrowdTexture crowd = CrowdTexture::matrices;

  SourceNotes source = {};  // of the skeleton's file

  const ExportKernels* kernels = &best_export_kernels();
};

struct Export {
  const Skeleton& skeleton;
  const Recording& recording;
  const Model* model = nullptr;  // none: joints only
  ExportOptions options;
};

struct ExportReport {
  Warnings warnings;  // what the format could not hold

  // The bytes of the files that go with this one, in the order of `companions_of`.
  std::vector<std::string> companions = {};

  // Set when keys were reduced.
  int64_t keys_before = 0;
  int64_t keys_after = 0;
  double error_reached = 0;
};

// A take's events, each with its time in seconds.
JsonList events_json(const Recording& take);

}  // namespace posebake
