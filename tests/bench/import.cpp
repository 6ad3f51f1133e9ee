// bench_import FILE.fbx prints the time of an exact import as a ratio to Assimp's own load, and how time and memory
// grow on generated files that play the first take over and over.
#include "formats/import.h"

#include <fmt/core.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <random>

#include "formats/fbx/writer/writer.h"
#include "formats/scene/export.h"
#include "formats/scene/scene.h"

namespace {

using namespace posebake;

std::atomic<size_t> heap_bytes, heap_peak;
constexpr size_t size_note = alignof(std::max_align_t);
constexpr size_t note_words = size_note / sizeof(size_t);

// The best of several rounds, since a busy machine only ever adds time.
template <class Work>
double best_milliseconds(int rounds, const Work& work) {
  double best = HUGE_VAL;
  for (int round = 0; round < rounds; ++round) {
    const auto start = std::chrono::steady_clock::now();
    work();
    best = std::min(best, std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

void import_everything(const std::filesystem::path& path) {
  const auto scene = import_scene(path);
  Warnings warnings;
  std::vector<std::filesystem::path> files;
  for (size_t take = 0; take < scene->takes.size(); ++take) scene->take(take, warnings);
  scene->model(warnings, files);
}

void write_repeated(const Scene& scene, int64_t frames, const std::filesystem::path& path) {
  Warnings warnings;
  const Take take = scene.take(0, warnings);
  const Skeleton skeleton{scene.skeleton.joints};
  Recording recording{.frames = frames, .joints = std::vector<JointSamples>(skeleton.joints.size())};
  const auto loop_length = static_cast<int64_t>(take.duration * recording.frame_rate.per_second()) + 1;
  const auto add = [](Samples& samples, std::initializer_list<double> values) {
    samples.values.insert(samples.values.end(), values.begin(), values.end());
  };
  for (int64_t frame = 0; frame < frames; ++frame) {
    const std::vector<Transform> pose = take.pose_at(recording.frame_rate.time_of(frame % loop_length), skeleton);
    for (size_t i = 0; i < pose.size(); ++i) {
      const auto& [t, q, s] = pose[i];
      add(recording.joints[i].translation, {t.x, t.y, t.z});
      add(recording.joints[i].rotation, {q.x, q.y, q.z, q.w});
      add(recording.joints[i].scale, {s.x, s.y, s.z});
    }
  }
  OutputFile out(path);
  write_fbx({skeleton, recording}, out);
  out.commit();
}

void compare_with_assimp(const std::filesystem::path& path) {
  const double ours = best_milliseconds(20, [&] { import_everything(path); });
  const double assimps = best_milliseconds(20, [&] {
    Assimp::Importer importer;
    if (!importer.ReadFile(path.string(), 0)) throw Error(Place::of_file(path.string()), importer.GetErrorString());
  });
  fmt::print("exact import {:.2f} ms, Assimp's load {:.2f} ms, ratio {:.2f}\n", ours, assimps, ours / assimps);
}

void measure_growth(const Scene& scene) {
  const std::filesystem::path path =
      std::filesystem::temp_directory_path() / fmt::format("posebake-bench-{}.fbx", std::random_device()());
  std::vector<double> times, peaks;
  for (const int64_t frames : {300, 3000}) {
    write_repeated(scene, frames, path);
    const size_t before = heap_peak = heap_bytes.load();
    times.push_back(best_milliseconds(5, [&] { import_everything(path); }));
    peaks.push_back(static_cast<double>(heap_peak - before) / 1e6);
    fmt::print("{} frames, {:.1f} MB: {:.1f} ms, peak heap {:.1f} MB\n", frames,
               static_cast<double>(std::filesystem::file_size(path)) / 1e6, times.back(), peaks.back());
  }
  std::filesystem::remove(path);
  fmt::print("ten times as long: {:.1f} times the time, {:.1f} times the memory\n", times[1] / times[0],
             peaks[1] / peaks[0]);
}

}  // namespace

// Each block notes its size in front, so that the heap can be measured on any system.
void* operator new(size_t size) {
  auto* block = static_cast<size_t*>(std::malloc(size + size_note));
  if (!block) throw std::bad_alloc();
  *block = size;
  const size_t now = heap_bytes += size;
  if (now > heap_peak) heap_peak = now;
  return block + note_words;
}

void operator delete(void* memory) noexcept {
  if (!memory) return;
  size_t* block = static_cast<size_t*>(memory) - note_words;
  heap_bytes -= *block;
  std::free(block);
}

void operator delete(void* memory, size_t /*size*/) noexcept { operator delete(memory); }

int main(int count, char** arguments) try {
  if (count != 2) throw Error({}, "usage: bench_import FILE.fbx");
  const auto scene = import_scene(arguments[1]);
  if (scene->takes.empty()) throw Error(Place::of_file(arguments[1]), "the file has no take");
  compare_with_assimp(arguments[1]);
  measure_growth(*scene);
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
