#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

// Unity's text assets and .meta files. They look like YAML, but have repeated keys, headers that YAML forbids, and
// megabytes of curves, so they have a reader of their own that is linear in the file.
namespace posebake::unity {

class AssetFile;

// {fileID: 7400000, guid: ...}. With no GUID it names an object of the same file.
struct Reference {
  int64_t id = 0;
  std::string guid;

  bool is_null() const { return id == 0; }
  auto operator<=>(const Reference&) const = default;
};

// A view of a part of an AssetFile, good for as long as that lives. Versions of Unity differ in their keys, so one that
// is not there gives an absent Property, which has its parent's place and reads as empty or as the fallback. A value of
// the wrong kind throws an Error at its place.
class Property {
 public:
  Property() = default;

  explicit operator bool() const { return present_; }
  Property operator[](std::string_view key) const;

  // Of a list or a map, in the file's order. A map may have a key several times.
  std::vector<Property> items() const;
  std::string_view key() const;

  std::string text() const;
  double number(double fallback = 0) const;  // finite
  double number_or_infinity(double fallback = 0) const;
  int64_t integer(int64_t fallback = 0) const;
  bool flag(bool fallback = false) const;
  Reference reference() const;

  const AssetFile& file() const { return *file_; }
  Place place() const;
  [[noreturn]] void fail(std::string message, std::string remedy = {}) const;

 private:
  friend class AssetFile;
  Property(const AssetFile* file, uint32_t node, bool present = true) : file_(file), node_(node), present_(present) {}
  std::string_view scalar(std::string_view expected) const;

  const AssetFile* file_ = nullptr;
  uint32_t node_ = 0;
  bool present_ = false;
};

// `--- !u!1102 &-123`, `AnimatorState:` and all below. Its place is the line with its type.
struct Object : Property {
  int64_t id = 0;
  int64_t class_id = 0;
  bool stripped = false;  // stands for an object of a nested prefab

  std::string_view type() const { return key(); }
  std::string name() const { return (*this)["m_Name"].text(); }
};

struct YamlTree;

class AssetFile : public std::enable_shared_from_this<AssetFile> {
 public:
  // Throws an Error if the bytes are a binary asset, a Git LFS pointer, or damaged.
  AssetFile(std::filesystem::path path, std::string_view bytes);
  ~AssetFile();
  AssetFile(const AssetFile&) = delete;
  AssetFile& operator=(const AssetFile&) = delete;

  const std::filesystem::path& path() const { return path_; }
  Place place() const;

  // In the file's order. A .meta file has none.
  const std::vector<Object>& objects() const { return objects_; }

  // These give nullptr if there is none.
  const Object* find(int64_t id) const;
  const Object* first_of_class(int64_t class_id) const;

  // The keys of a .meta file.
  Property settings() const { return {this, 0}; }

 private:
  friend class Property;

  std::filesystem::path path_;
  std::unique_ptr<const YamlTree> tree_;
  std::vector<Object> objects_;
  std::map<int64_t, size_t> by_id_;
};

}  // namespace posebake::unity
