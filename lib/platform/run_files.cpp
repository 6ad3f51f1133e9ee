#include "platform/run_files.h"

#include <fmt/core.h>

#include <atomic>
#include <utility>

#include "base/path_text.h"
#include "platform/file.h"
#include "platform/file_kinds.h"
#include "platform/file_system.h"
#include "platform/folders.h"
#include "platform/input_file.h"
#include "platform/temporary_file.h"

namespace posebake {
namespace {

std::atomic<RunFiles*> program_files = nullptr;

uint64_t file_key(const std::string& text) { return std::hash<std::string>()(comparable_name(text)); }

uint64_t name_key(const Location& location) {
  return file_key(location.descriptor >= 0 ? std::to_string(location.descriptor) : location.real);
}

// Any number of outputs can go to /dev/null.
bool takes_any_number(const Location& location) {
  return location.kind == Location::Kind::device && location.descriptor < 0;
}

[[noreturn]] void refuse_output(const Output& output, const std::string& problem, std::string remedy) {
  throw Error(Place::of_file(output.path == "-" ? "standard output" : output.path.string()),
              fmt::format("{} {}", output.role, problem), std::move(remedy));
}

[[noreturn]] void refuse_shared_file(const Output& output, const char* rival) {
  refuse_output(output, fmt::format("and {} would be the same file", rival), "two outputs need two names");
}

}  // namespace

RunFiles::RunFiles(Scope scope) : scope_(scope) {
  if (scope_ == Scope::program) program_files = this;
}

RunFiles::~RunFiles() {
  if (scope_ == Scope::program) program_files = nullptr;
  for (const std::filesystem::path& folder : unsynced_) sync_folder(folder);
}

RunFiles* RunFiles::of_program() { return program_files; }

void RunFiles::add_input(const std::filesystem::path& path) {
  if (path.empty()) return;
  const Location location = Location::of(path);
  if (location.kind != Location::Kind::file && location.kind != Location::Kind::nothing) return;
  const std::lock_guard lock(mutex_);
  inputs_.insert(file_key(location.real));
  if (!location.inode.empty()) inputs_.insert(file_key(location.inode));
}

void RunFiles::add_inputs(const Paths& paths) {
  for (const std::filesystem::path& path : paths) add_input(path);
}

void RunFiles::add_input_glob(const std::filesystem::path& folder, std::string_view pattern) {
  const size_t wild_part = pattern.rfind('/', pattern.find_first_of("*?")) + 1;
  std::string real = Location::of(joined_path(folder, pattern.substr(0, wild_part))).real;
  if (!real.ends_with('/')) real += '/';
  const std::lock_guard lock(mutex_);
  globs_.emplace(std::move(real), pattern.substr(wild_part));
}

Paths RunFiles::folders_of_globs() {
  const std::lock_guard lock(mutex_);
  if (glob_folders_) return *glob_folders_;
  std::set<std::string> folders;
  for (const auto& [folder, pattern] : globs_) {
    for (const std::string& file : glob_files(folder, pattern)) {
      const std::string path = folder + file;
      for (size_t end = folder.size() - 1; end != std::string::npos; end = path.find('/', end + 1))
        folders.insert(path.substr(0, end + 1));
    }
  }
  Paths& found = glob_folders_.emplace();
  for (const std::string& folder : folders) {
    if (!output_folders_.contains(file_key(folder)))
      found.push_back(portable_path(".", std::filesystem::path(folder).parent_path()));
  }
  return found;
}

void RunFiles::add_inputs_when_needed(std::function<Paths()> find) {
  const std::lock_guard lock(slow_mutex_);
  slow_inputs_.push_back(std::move(find));
}

void RunFiles::find_slow_inputs() {
  const std::lock_guard lock(slow_mutex_);
  for (const auto& find : slow_inputs_) add_inputs(find());
  slow_inputs_.clear();
}

void RunFiles::add_missing_input(const std::filesystem::path& path) {
  const std::lock_guard lock(mutex_);
  missing_.insert(path);
}

Paths RunFiles::missing_inputs() const {
  const std::lock_guard lock(mutex_);
  return {missing_.begin(), missing_.end()};
}

bool RunFiles::is_input(const Location& location) const {
  return inputs_.contains(file_key(location.real)) || inputs_.contains(file_key(location.inode));
}

void RunFiles::add_claim(const Output& output, const Location& location) {
  if (takes_any_number(location)) return;
  output_folders_.insert(file_key(location.real.substr(0, location.real.rfind('/') + 1)));
  const Claim claim{.role = output.role, .by_descriptor = location.descriptor >= 0};
  const auto [entry, is_first] = outputs_.try_emplace(name_key(location), claim);
  Claim& named = entry->second;
  if (!is_first) named.rival = output.role;
  if (!is_first || location.inode.empty()) return;
  const auto linked = outputs_.find(file_key(location.inode));
  if (linked == outputs_.end()) {
    // Equal goldens may have been made hard links to save space, and each gets a file of its own when it is written.
    if (!output.of_job) outputs_.emplace(file_key(location.inode), claim);
  } else if (!claim.by_descriptor || !linked->second.by_descriptor) {  // 2>&1 is no clash
    named.rival = linked->second.role;
    linked->second.rival = output.role;
  }
}

void RunFiles::add_output(const Output& output) {
  const Location location = Location::of_output(output.path);
  const std::lock_guard lock(mutex_);
  add_claim(output, location);
  if (!output.of_job) named_outputs_.push_back(output);
}

void RunFiles::refuse_input(const Output& output, const Location& location) const {
  const std::lock_guard lock(mutex_);
  if (is_input(location)) {
    refuse_output(output, "would replace one of the run's own inputs",
                  output.of_job ? "rename the job or write to another folder; a job that feeds another needs a "
                                  "manifest of its own"
                                : "write it elsewhere");
  }
  const std::string real = comparable_name(location.real);
  for (const auto& [folder, pattern] : globs_) {
    const std::string start = comparable_name(folder);
    if (!real.starts_with(start) || !fits_glob(comparable_name(pattern), real.substr(start.size()))) continue;
    refuse_output(output, fmt::format("would match the glob \"{}\", and be an input of the next run", pattern),
                  "write it elsewhere, or narrow the glob");
  }
}

void RunFiles::check_claims(const Output& output, const Location& location) const {
  const std::lock_guard lock(mutex_);
  for (const uint64_t key : {name_key(location), file_key(location.inode)}) {
    const auto found = outputs_.find(key);
    if (found == outputs_.end()) continue;
    const Claim& claim = found->second;
    if (key != name_key(location) && claim.by_descriptor && location.descriptor >= 0 && claim.rival == nullptr)
      continue;
    if (std::string_view(claim.role) != output.role) refuse_shared_file(output, claim.role);
    if (claim.rival != nullptr) refuse_shared_file(output, claim.rival);
  }
}

void RunFiles::check(const Output& output, const Location& location) {
  if (output.path.empty()) {
    throw Error({}, fmt::format("{} has an empty name", output.role),
                "name a file to write; is a variable of the script unset?");
  }
  refuse_unfit_name(output.path, output.role);
  const Place place = Place::of_file(output.path.string());
  if (location.kind == Location::Kind::folder || !output.path.has_filename())
    throw Error(place, "this is a folder", "name a file to write");
  if (location.loops) throw Error(place, "this link leads back to itself", "remove it, or write elsewhere");
  refuse_input(output, location);
  check_claims(output, location);
  if (location.kind != Location::Kind::file || location.size == 0 || location.descriptor >= 0) return;
  const std::string start = start_of_file(location.real);
  if (looks_like_output(output.format, start)) return;
  find_slow_inputs();
  refuse_input(output, location);
  for (const std::filesystem::path& name : {output.path, std::filesystem::path(location.real)}) {
    if (const char* kind = other_kind_of_source(name, output.format, start)) {
      refuse_output(output, fmt::format("would replace what looks like {}", kind),
                    "see that no option lacks its value; to replace this file, delete it first");
    }
  }
}

void RunFiles::check(const Output& output) { check(output, Location::of_output(output.path)); }

void RunFiles::check_outputs() {
  std::unique_lock lock(mutex_);
  const std::vector<Output> outputs = named_outputs_;
  lock.unlock();
  for (const Output& output : outputs) check(output);
}

Location RunFiles::open(const Output& output) {
  Location location = Location::of_output(output.path);
  check(output, location);
  if (takes_any_number(location)) return location;
  const std::lock_guard lock(mutex_);
  if (!outputs_.contains(name_key(location))) add_claim(output, location);
  Claim& claim = outputs_.at(name_key(location));
  if (std::exchange(claim.opened, true)) refuse_shared_file(output, claim.role);
  return location;
}

bool RunFiles::is_unused(const std::filesystem::path& path) const {
  const Location location = Location::of(path);
  const std::lock_guard lock(mutex_);
  return !is_input(location) && !outputs_.contains(name_key(location));
}

bool RunFiles::remove(const std::filesystem::path& path) {
  if (!is_unused(path)) return false;
  std::error_code problem;
  const bool removed = remove_file(path, problem);
  if (problem) fail_to("remove", path, problem, "check that its folder can be written to");
  return removed;
}

void RunFiles::tidy(const std::filesystem::path& folder) {
  const std::string real = Location::of(folder).real;
  {
    const std::lock_guard lock(mutex_);
    if (!tidied_.insert(real).second) return;
  }
  TemporaryFile::remove_abandoned(real, [&](const std::filesystem::path& file) { return is_unused(file); });
}

void RunFiles::sync_at_end(const std::filesystem::path& folder) {
  const std::lock_guard lock(mutex_);
  unsynced_.insert(folder);
}

void refuse_foreign_scene(const Output& output) {
  if (Location::of_output(output.path).descriptor >= 0) return;
  if (!is_scene_of_another_program(output.format, start_of_file(output.path))) return;
  refuse_output(output, "would replace a scene that another program wrote",
                "write to another place, or add --force to replace it");
}

}  // namespace posebake
