#include "pipeline/batch_cache.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/hasher.h"
#include "base/map_with.h"
#include "base/path_text.h"
#include "base/text.h"
#include "pipeline/golden.h"
#include "platform/folders.h"
#include "project/input_survey.h"

namespace posebake {
namespace {

constexpr std::string_view unreadable = "unreadable", unsettled = "unsettled";

std::string digest_of_bytes(std::string_view bytes) {
  Hasher hasher;
  hasher.add(bytes);
  return hasher.wide_hex();
}

std::string digest_of_file(const std::filesystem::path& path) {
  Hasher hasher;
  return scan_file(path, [&](std::string_view part) { hasher.add(part); }) ? hasher.wide_hex()
                                                                           : std::string(unreadable);
}

// The names that are in only one of the two, or have different digests.
std::vector<std::string> changed_names(const Stamp::Digests& before, const Stamp::Digests& now) {
  std::vector<std::string> names;
  for (const auto& [name, digest] : before) {
    if (!now.contains(name) || now.at(name) != digest || digest == unreadable || digest == unsettled)
      names.push_back(name);
  }
  for (const auto& [name, digest] : now) {
    if (!before.contains(name)) names.push_back(name);
  }
  return names;
}

std::string curves_digest(RunningJob& job) {
  std::string text;
  for (const NamedCurve& curve : job.scenario().loaded->graph->rig.skeleton.curves)
    text += fmt::format("{} {}\n", curve.rest, curve.name);
  return digest_of_bytes(text);
}

// The format is in the stamp's name, and the mesh has a setting of its own.
bool shapes_the_bake(std::string_view key) {
  constexpr std::string_view others[] = {"name", "sweep", "golden", "tolerance", "assertions", "format", "no_mesh"};
  return std::ranges::count(others, key) == 0;
}

}  // namespace

Stamp::Digests BatchCache::settings_of(const RunningJob& job, const JobFiles& written) const {
  Stamp::Digests settings{{"posebake's version", fmt::format("{}/v{}", POSEBAKE_VERSION, hash_version)},
                          {"--importer", options_.importing.importer == Importer::exact ? "exact" : "assimp"},
                          {"--allow-outside-files", options_.importing.allow_outside_files ? "yes" : "no"},
                          {"--no-mesh", written.settings.with_mesh ? "no" : "yes"}};
  settings.insert(shared_settings_.begin(), shared_settings_.end());
  // It overrides a graph's `importer`, which the default does not.
  if (options_.importing.importer_was_asked_for && options_.importing.importer == Importer::exact)
    settings["--importer"] = "exact-by-request";
  for (const auto& [key, value] : job.keys.map().entries()) {
    if (shapes_the_bake(key.text()) && !value.is_null())
      settings[fmt::format("the job's `{}`", key.text())] = digest_of_bytes(canonical_text(value));
  }
  return settings;
}

// As a stamp has it.
std::string BatchCache::name_of(const std::filesystem::path& file) const {
  return path_text(portable_path(manifest_.folder(), file));
}

bool BatchCache::is_there(const std::string& name) const { return !file_identity(manifest_.folder() / name).empty(); }

// A file that was written during the batch may have been imported before that and be read here after.
std::string BatchCache::input_digest(const std::string& name) {
  return *input_digests_.get(name, [&] {
    const std::filesystem::path path = joined_path(manifest_.folder(), name);
    const std::string digest = digest_of_file(path);
    return std::make_shared<std::string>(written_since(path, start_) ? unsettled : digest);
  });
}

// Many jobs may share one file.
std::string BatchCache::written_digest(const std::filesystem::path& path) {
  return *written_digests_.get(path.string() + file_identity(path),
                               [&] { return std::make_shared<std::string>(digest_of_file(path)); });
}

Stamp::Digests BatchCache::input_digests_of(RunningJob& job, const JobFiles& written) {
  Stamp::Digests inputs;
  for (const std::filesystem::path& file : inputs_of(job, written.settings)) {
    const std::string name = name_of(file);
    inputs[name] = input_digest(name);
  }
  return inputs;
}

std::string BatchCache::digest_of_sources(const Value& keys) {
  Hasher hasher;
  const Paths sources = sources_named_by(keys, options_.search_paths);
  for (const std::filesystem::path& file : sources) hasher.add(input_digest(name_of(file)));
  // An engine finds files by searching, so what is found counts too, such as a second prefab.
  for (const std::filesystem::path& file : files_behind(sources, surveying_)) {
    if (const std::string name = name_of(file); is_there(name)) hasher.add(name);
  }
  return hasher.wide_hex();
}

// Of every scene file that the job's graph, its `clips` and its `skeleton` name.
std::string BatchCache::named_files_digest(const RunningJob& job) {
  std::string digests;
  for (const char* key : {"graph", "clips", "skeleton"}) {
    const Value keys = map_with(key, job.keys[key]);
    digests += *source_digests_.get(canonical_text(keys),
                                    [&] { return std::make_shared<std::string>(digest_of_sources(keys)); });
  }
  return digest_of_bytes(digests);
}

void BatchCache::refuse_golden(const RunningJob& job, const Output& output) const {
  if (!same_file(output.path, golden_path(manifest_, job.name, GoldenKind::glb))) return;
  throw Error(Place::of_file(output.path.string()), "a job's output would replace its golden",
              "write to another folder, or add --force to replace it");
}

// `others_changed` is set if a file that the job names, and did not use, is not as it was.
std::vector<std::string> BatchCache::changed_inputs(RunningJob& job, const JobFiles& written, const Stamp& stamp,
                                                    bool& others_changed) {
  Stamp::Digests inputs;
  for (const auto& [name, digest] : stamp.inputs) inputs[name] = input_digest(name);
  std::vector<std::string> changed = changed_names(stamp.inputs, inputs);
  if (!changed.empty()) return changed;
  others_changed = !stamp.curves.empty() && stamp.named_files != named_files_digest(job);
  const bool has_appeared = std::ranges::any_of(stamp.absent, [&](const std::string& name) { return is_there(name); });
  if (others_changed || has_appeared || stamp.may_gain_inputs || !options_.search_paths.empty())
    changed = changed_names(stamp.inputs, input_digests_of(job, written));
  if (changed.empty() && others_changed && stamp.curves != curves_digest(job)) changed = {"the rig's curves"};
  return changed;
}

std::string BatchCache::reason_to_bake(RunningJob& job, const JobFiles& written) {
  const std::filesystem::path& output = written.output.path;
  std::optional<Stamp> stamp = read_stamp(written.stamp.path);
  const std::string identity = file_identity(output);
  if (!stamp) {
    // A name that comes from a manifest is easily that of a file that nobody meant to give up.
    refuse_golden(job, written.output);
    refuse_foreign_scene(written.output);
    return identity.empty() ? "new" : "no record of an earlier bake";
  }
  if (identity.empty()) return "the output is gone";
  bool others_changed = false;
  std::vector<std::string> changed = changed_names(stamp->settings, settings_of(job, written));
  if (changed.empty()) changed = changed_inputs(job, written, *stamp, others_changed);
  if (!changed.empty()) return listed(changed, 4) + " changed";
  for (const Output& companion : written.companions()) {
    if (stamp->companions[companion.role] != written_digest(companion.path))
      return path_text(companion.path) + " is gone or was changed";
  }
  const bool untouched = identity == stamp->output_identity && settled_before(output, written.stamp.path);
  if (untouched && !others_changed) return {};
  // A folder that was copied, or restored from a CI cache, has the same bytes in other files.
  if (!untouched && written_digest(output) != stamp->output_digest) return "the output was changed";
  if (others_changed) stamp->named_files = named_files_digest(job);
  stamp->output_identity = identity;
  if (!read_only_) write_file(files_, written.stamp, stamp_text(*stamp));
  return {};
}

Stamp BatchCache::stamp_of(RunningJob& job, const JobFiles& written) {
  files_.add_inputs(inputs_of(job, written.settings));
  Stamp stamp{settings_of(job, written), input_digests_of(job, written)};
  stamp.named_files = named_files_digest(job);
  stamp.curves = curves_digest(job);
  for (const std::filesystem::path& file : job.scenario().loaded->absent) stamp.absent.insert(name_of(file));
  stamp.may_gain_inputs =
      !options_.search_paths.empty() || (written.settings.with_mesh && !job.model().warnings.empty());
  return stamp;
}

void BatchCache::record(Stamp stamp, const JobFiles& written, const DigestedFile& output) {
  for (const Output& companion : written.companions())
    stamp.companions[companion.role] = written_digest(companion.path);
  stamp.output_digest = output.digest();
  stamp.output_identity = output.identity();
  write_file(files_, written.stamp, stamp_text(stamp));
}

}  // namespace posebake
