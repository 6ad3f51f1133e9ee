#pragma once

#include <unordered_map>

#include "formats/fbx/reader/settings.h"
#include "formats/fbx/reader/stored_curve.h"

namespace posebake::fbx {

// Reads and checks AnimationCurves. What is wrong with one curve is
// often wrong with hundreds, so each doubt about keys is told only once.
class CurveReader {
 public:
  CurveReader(const Document& document, const Settings& settings, Warnings& warnings)
      : document_(document), settings_(settings), warnings_(warnings) {}

  // The curve must have keys.
  StoredCurve read(const Object& curve, const CurveName& what);

 private:
  std::shared_ptr<KeyTimes> in_seconds(const Object& curve, std::vector<double> times, const CurveName& what);
  std::shared_ptr<KeyTimes> shared_times(const Object& curve, const CurveName& what);
  void check_values(const StoredKeys& stored, std::span<const double> times, const CurveName& what) const;
  void check_runs(const Object& curve, const StoredKeys& stored, std::span<const double> times, const CurveName& what);
  bool tangents_matter(std::span<const double> times, size_t index) const;
  void warn_once(bool& told, Diagnostic warning);

  const Document& document_;
  const Settings& settings_;
  Warnings& warnings_;
  std::unordered_map<std::string_view, std::pair<const Array*, std::shared_ptr<KeyTimes>>> times_by_bytes_;
  bool told_of_damage_ = false, told_of_tangents_ = false;
};

}  // namespace posebake::fbx
