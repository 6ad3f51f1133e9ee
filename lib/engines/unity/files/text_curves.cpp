#include "engines/unity/files/text_curves.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.h"
#include "engines/unity/files/track_edits.h"
#include "math/euler.h"

namespace posebake::unity {
namespace {

constexpr std::string_view shape_prefix = "blendShape.";
constexpr double plain_weight = 1.0 / 3;

// An infinite slope holds the value until the next key.
struct CurveKey {
  double time = 0;
  Track::Value value{}, in_slope{}, out_slope{}, in_weight{}, out_weight{};
};

bool holds(const CurveKey& from, const CurveKey& to, int part) {
  return std::isinf(from.out_slope[part]) || std::isinf(to.in_slope[part]);
}

// Each part of a value is multiplied by its factor.
std::vector<CurveKey> read_keys(const Property& curve, int width, const Track::Value& factors) {
  std::vector<CurveKey> keys;
  for (const Property& written : curve["m_Curve"].items()) {
    CurveKey key{written["time"].number()};
    if (std::abs(key.time) > longest_clip) written.fail("this key is past the limit of a million seconds", "remove it");
    if (!keys.empty() && key.time < keys.back().time)
      written.fail("this key is earlier than the one before it", "save the clip again from Unity");
    const int64_t weighted = written["weightedMode"].integer();
    for (int i = 0; i < width; ++i) {
      const auto part = [&](const char* name) { return width == 1 ? written[name] : written[name][{&"xyzw"[i], 1}]; };
      const auto slope = [&](const char* name) {
        const double rise = part(name).number_or_infinity();
        return std::abs(rise) > 1e30 ? HUGE_VAL : rise * factors[i] + 0;
      };
      const auto weight = [&](const char* name, int64_t bit) {
        return (weighted & bit) == 0 ? plain_weight : std::clamp(part(name).number(plain_weight), 0.0, 1.0);
      };
      key.value[i] = part("value").number() * factors[i] + 0;
      key.in_slope[i] = slope("inSlope");
      key.out_slope[i] = slope("outSlope");
      key.in_weight[i] = weight("inWeight", 1);
      key.out_weight[i] = weight("outWeight", 2);
    }
    keys.push_back(key);
  }
  return keys;
}

bool is_weighted(const std::vector<CurveKey>& keys, int width) {
  return std::any_of(keys.begin(), keys.end(), [&](const CurveKey& key) {
    for (int i = 0; i < width; ++i) {
      if (std::abs(key.in_weight[i] - plain_weight) + std::abs(key.out_weight[i] - plain_weight) > 1e-6) return true;
    }
    return false;
  });
}

// Unity's unweighted curves are glTF's cubic splines, but that one part of a value may hold while the others move.
Track hermite_track(const std::vector<CurveKey>& keys, int width) {
  Track track{width, Interpolation::cubic};
  const auto add = [&](double time, const Track::Value& in, const Track::Value& value, const Track::Value& out) {
    track.times.push_back(time);
    for (const Track::Value* numbers : {&in, &value, &out}) {
      for (int i = 0; i < width; ++i) track.values.push_back(static_cast<float>((*numbers)[i]));
    }
  };
  for (size_t k = 0; k < keys.size(); ++k) {
    const CurveKey& key = keys[k];
    Track::Value in{}, before = key.value, out{};
    for (int i = 0; i < width; ++i) {
      if (k > 0 && holds(keys[k - 1], key, i)) before[i] = keys[k - 1].value[i];
      if (k > 0 && !holds(keys[k - 1], key, i)) in[i] = key.in_slope[i];
      if (k + 1 < keys.size() && !holds(key, keys[k + 1], i)) out[i] = key.out_slope[i];
    }
    if (before != key.value) add(key.time, in, before, {});
    add(key.time, in, key.value, out);
  }
  return track;
}

double bezier(double a, double b, double c, double d, double t) {
  const double s = 1 - t;
  return a + 3 * s * s * t * (b - a) + 3 * s * t * t * (c - a) + t * t * t * (d - a);
}

double between(const CurveKey& from, const CurveKey& to, int i, double time) {
  if (holds(from, to, i)) return from.value[i];
  const double span = to.time - from.time, out = from.out_weight[i], in = to.in_weight[i];
  const double part = (time - from.time) / span;
  if (part >= 1) return to.value[i];
  double t = part;
  if (out != plain_weight || in != plain_weight) {
    t = 0.5;
    for (int halvings = 2; halvings < 40; ++halvings)
      t += (bezier(0, out, 1 - in, 1, t) < part ? 1.0 : -1.0) / static_cast<double>(int64_t{1} << halvings);
  }
  return bezier(from.value[i], from.value[i] + from.out_slope[i] * out * span, to.value[i] - to.in_slope[i] * in * span,
                to.value[i], t);
}

Track::Value curve_value(const std::vector<CurveKey>& keys, int width, double time, bool just_before) {
  const auto next = std::partition_point(
      keys.begin(), keys.end(), [&](const CurveKey& key) { return just_before ? key.time < time : key.time <= time; });
  if (next == keys.begin()) return next->value;
  const CurveKey& from = *(next - 1);
  if (next == keys.end() || from.time == time) return from.value;
  Track::Value value{};
  for (int i = 0; i < width; ++i) value[i] = between(from, *next, i, time);
  return value;
}

EulerOrder order_of(const Property& curve) {
  constexpr EulerOrder orders[] = {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}};
  const int64_t code = curve["m_RotationOrder"].integer(4);
  if (code < 0 || code > 5) curve["m_RotationOrder"].fail("this is no rotation order", "write one from 0 to 5");
  return orders[code];
}

bool is_blend_shape(const Property& curve) { return curve["attribute"].text().starts_with(shape_prefix); }

bool is_muscle(std::string_view attribute) {
  constexpr std::string_view endings[] = {"Front-Back", "Left-Right", "Down-Up",   "Up-Down",
                                          "In-Out",     "Stretch",    "Stretched", "Spread"};
  return std::any_of(std::begin(endings), std::end(endings), [&](auto ending) { return attribute.ends_with(ending); });
}

}  // namespace

Track TextCurve::track() const {
  const int width = kind == Kind::rotation ? 4 : kind == Kind::blend_shape ? 1 : 3;
  const Track::Value factors = kind == Kind::position      ? value_of(right_handed(Vec3{1, 1, 1}))
                               : kind == Kind::rotation    ? value_of(right_handed(Quat{1, 1, 1, 1}))
                               : kind == Kind::blend_shape ? Track::Value{0.01}
                                                           : Track::Value{1, 1, 1};
  const std::vector<CurveKey> all = read_keys(keys, width, factors);
  if (kind != Kind::euler && !is_weighted(all, width)) return hermite_track(all, width);
  std::vector<double> times;
  times.reserve(all.size());
  for (const CurveKey& key : all) times.push_back(key.time);
  const EulerOrder order = kind == Kind::euler ? order_of(keys) : xyz_order;
  return sampled_track(kind == Kind::euler ? 4 : width, times, times.front(), times.back(), curve_rate,
                       [&](double time, bool just_before) {
                         const Track::Value value = curve_value(all, width, time, just_before);
                         if (kind == Kind::euler) return value_of(right_handed(from_euler(to_vec3(value), order)));
                         return kind == Kind::rotation ? value_of(normalized(to_quat(value))) : value;
                       });
}

std::vector<TextCurve> curves_of(const Property& clip) {
  using Kind = TextCurve::Kind;
  constexpr std::pair<const char*, Kind> lists[] = {{"m_PositionCurves", Kind::position},
                                                    {"m_EulerCurves", Kind::euler},
                                                    {"m_RotationCurves", Kind::rotation},
                                                    {"m_ScaleCurves", Kind::scale},
                                                    {"m_FloatCurves", Kind::blend_shape}};
  std::vector<TextCurve> curves;
  for (const auto& [key, kind] : lists) {
    for (const Property& curve : clip[key].items()) {
      const bool is_float = kind == Kind::blend_shape;
      if ((is_float && !is_blend_shape(curve)) || curve["curve"]["m_Curve"].items().empty()) continue;
      curves.push_back({kind, curve["path"].text(),
                        is_float ? curve["attribute"].text().substr(shape_prefix.size()) : "", curve["curve"]});
    }
  }
  return curves;
}

std::vector<UnplayedCurves> unplayed_curves(const Property& clip) {
  constexpr int64_t animator_class = 95;
  std::vector<Property> of_animator, others;
  for (const char* list : {"m_FloatCurves", "m_PPtrCurves"}) {
    for (const Property& curve : clip[list].items()) {
      if (!is_blend_shape(curve))
        (curve["classID"].integer() == animator_class ? of_animator : others).push_back(curve);
    }
  }
  const auto names_of = [](const std::vector<Property>& curves) {
    std::set<std::string> names;
    for (const Property& curve : curves) names.insert(curve["attribute"].text());
    return listed({names.begin(), names.end()}, 4);
  };
  std::vector<UnplayedCurves> found;
  if (std::any_of(of_animator.begin(), of_animator.end(),
                  [](const Property& c) { return is_muscle(c["attribute"].text()); })) {
    found.push_back({of_animator[0],
                     "has muscle curves, which are not honoured: it takes its time, and moves no human bone",
                     "play the clip of the FBX file that it was copied from"});
  } else if (!of_animator.empty()) {
    found.push_back(
        {of_animator[0],
         fmt::format("drives root motion or parameters by curves, which is not honoured: {}", names_of(of_animator)),
         "play the clip of its FBX file for root motion, and set parameters in the timeline"});
  }
  if (!others.empty()) {
    found.push_back(
        {others[0], fmt::format("has curves that are no part of a pose, and are not played: {}", names_of(others))});
  }
  if (!clip["m_CompressedRotationCurves"].items().empty()) {
    found.push_back({clip["m_CompressedRotationCurves"], "has compressed rotations, which are not honoured",
                     "import it with another Anim. Compression than Keyframe Reduction and Compression"});
  }
  return found;
}

}  // namespace posebake::unity
