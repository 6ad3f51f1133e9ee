#include "graph/nodes/blend_space/sample_layout.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"

namespace posebake {
namespace {

constexpr double farthest = 1e12;

Sample read_sample(const Value& source, size_t index, size_t axes, NodeLoader& from) {
  const Fields fields(source, SampleLayout::sample_keys);
  fields.exclusive("clip", "pose");
  Sample sample{nullptr, {}, source.place(), {0.0, 0.0}};
  if (const Value* pose = fields.find("pose")) {
    sample.label = pose->is_scalar() ? pose->text() : std::to_string(index);
    sample.pose = from.pose(*pose, sample.label);
  } else if (const Value* clip = fields.find("clip")) {
    sample.clip = &from.clip(*clip);
    sample.label = sample.clip->name;
  } else {
    source.fail("a sample needs `clip` or `pose`", "write it as {clip: walk, at: 1.5}");
  }
  const std::span<const Value> at = fields["at"].one_or_more();
  if (at.size() != axes) {
    fields["at"].fail(
        fmt::format("`at` has {} numbers, but there {}", at.size(), axes == 1 ? "is one axis" : "are two axes"),
        axes == 1 ? "write one number" : "write a pair, as in [0, 1.5]");
  }
  for (size_t axis = 0; axis < axes; ++axis) {
    const bool all = axes == 2 && at[axis].is_scalar() && same_letters(at[axis].text(), "all");
    sample.at[axis] = all ? std::nullopt : std::optional(at[axis].number(-farthest, farthest));
  }
  return sample;
}

// The distinct values that samples have on one axis, in order.
std::vector<double> values_on(int axis, const std::vector<Sample>& samples) {
  std::set<double> values;
  for (const Sample& sample : samples) {
    if (sample.at[axis]) values.insert(*sample.at[axis]);
  }
  return values.empty() ? std::vector<double>{0} : std::vector(values.begin(), values.end());
}

Axis read_axis(const Value& source, const std::vector<double>& values, NodeLoader& from) {
  const Fields fields(source, SampleLayout::axis_keys);
  Axis axis{from.expression(fields["value"], "value", Type::number),
            source.place(),
            values.front(),
            values.back(),
            fields.flag("wrap", false),
            fields.number("smoothing", 0, 0)};
  if (const Value* range = fields.find("range")) {
    if (range->items().size() != 2) range->fail("a range is its least and its greatest value", "write it as [-90, 90]");
    axis.least = range->items()[0].number(-farthest, farthest);
    axis.most = range->items()[1].number(-farthest, farthest);
    if (axis.most - axis.least < 1 / farthest) range->fail("this range is empty", "put the least value first");
  }
  if (axis.wraps && axis.most == axis.least) source.fail("an axis that wraps needs a range", "add range: [-180, 180]");
  if (axis.most - axis.least >= 1 / farthest) axis.inverse_range = 1 / (axis.most - axis.least);
  return axis;
}

void add_site(const SampleMap::Site& site, const SampleLayout& layout, std::vector<SampleMap::Site>& sites) {
  const Sample& sample = layout.samples[site.sample];
  const auto name_of = [](const Sample& each) { return each.clip != nullptr ? each.clip->name : each.label; };
  for (const SampleMap::Site& earlier : sites) {
    if (!is_same_place(earlier.at, site.at)) continue;
    const Sample& other = layout.samples[earlier.sample];
    const bool by_wrapping = other.at != sample.at && (layout.axes[0].wraps || layout.axes.back().wraps);
    // One clip at both ends of an axis that wraps is one sample.
    if (earlier.sample == site.sample || (by_wrapping && sample.clip != nullptr && other.clip == sample.clip)) return;
    throw Error(sample.place, fmt::format("\"{}\" and \"{}\" are at the same point", name_of(other), name_of(sample)),
                by_wrapping
                    ? "the ends of an axis that wraps are the same point; widen its `range`, or remove one sample"
                    : "move or remove one of them");
  }
  if (sites.size() >= limits::blend_samples) {
    throw Error(sample.place, fmt::format("more than the limit of {} samples", limits::blend_samples),
                "split the space");
  }
  sites.push_back(site);
}

}  // namespace

const Keys SampleLayout::axis_keys{"an axis",
                                   {{"value", "!expression", "the number that moves along it"},
                                    {"range", "[number]", "[least, most] (the samples' extent)"},
                                    {"wrap", "bool", "whether its ends meet, as a direction's do (false)"},
                                    {"smoothing", "number", "seconds in which it closes 63% of a gap (0)"}}};

const Keys SampleLayout::sample_keys{
    "a sample",
    {{"clip", "text", "the clip that it plays"},
     {"pose", "pose", "any pose, in place of a clip; it keeps its own clock"},
     {"at", "!number|[number|'all']", "its position: a number for each axis, or `all`"}}};

SampleLayout::SampleLayout(NodeLoader& from) {
  const std::span<const Value> axis_list = from.fields["axes"].one_or_more();
  if (axis_list.empty() || axis_list.size() > 2) {
    from.fields["axes"].fail(fmt::format("there are {} axes", axis_list.size()),
                             "use one or two; for a third, put two blend spaces in a `lerp`");
  }
  std::map<std::string, int> uses;
  int clips = 0, poses = 0;
  for (const Value& source : from.fields["samples"].items()) {
    Sample& sample = samples.emplace_back(read_sample(source, samples.size(), axis_list.size(), from));
    sample.source = sample.pose != nullptr ? poses++ : clips++;
    if (++uses[sample.label] > 1) sample.label += fmt::format("~{}", uses[sample.label]);
  }
  if (samples.empty()) from.fields["samples"].fail("`samples` is empty", "list at least one {clip, at}");
  const std::vector<double> values[] = {values_on(0, samples), values_on(1, samples)};
  for (size_t axis = 0; axis < axis_list.size(); ++axis) axes.push_back(read_axis(axis_list[axis], values[axis], from));

  const auto scaled = [&](size_t axis, double x) {
    return axis < axes.size() ? axes[axis].scaled(axes[axis].wraps ? axes[axis].bounded(x) : x) : 0;
  };
  std::vector<SampleMap::Site> sites;
  for (size_t index = 0; index < samples.size(); ++index) {
    const auto& [x, y] = samples[index].at;
    for (const double each_x : x ? std::vector{*x} : values[0]) {
      for (const double each_y : y ? std::vector{*y} : values[1]) {
        add_site({{scaled(0, each_x), scaled(1, each_y)}, static_cast<int>(index)}, *this, sites);
      }
    }
  }
  map = SampleMap(sites, {axes[0].wraps, axes.size() == 2 && axes[1].wraps});
  if (const Value* word = from.fields.map().find("weights")) read_weighting(*word, sites);
}

void SampleLayout::read_weighting(const Value& word, const std::vector<SampleMap::Site>& sites) {
  const size_t kind = word.choice({"triangles", "cartesian", "directional"}, "kinds of weights");
  if (kind == 0) return;
  if (axes.size() != 2) word.fail("gradient bands need two axes", "remove `weights`: one axis blends two neighbours");
  is_directional_ = kind == 2;
  if (!is_directional_) {
    bands.emplace(GradientBands::Kind::cartesian, map.sites());
    return;
  }
  if (axes[0].wraps || axes[1].wraps) {
    const Axis& length = axes[axes[0].wraps ? 1 : 0];
    if (length.wraps || length.least < 0) {
      word.fail("beside an axis that wraps, which is the direction, the other must be a length from 0 up",
                "use `weights: cartesian`, or make the axes the two parts of a vector");
    }
  }
  // At length 0 all of a sample's directions are one place.
  std::vector<SampleMap::Site> directions;
  for (const SampleMap::Site& site : sites) {
    const Point at = as_direction(site.at);
    const auto repeats = [&](const SampleMap::Site& other) { return other.sample == site.sample && other.at == at; };
    if (std::none_of(directions.begin(), directions.end(), repeats)) directions.push_back({at, site.sample});
  }
  bands.emplace(GradientBands::Kind::directional, std::move(directions));
}

Point SampleLayout::as_direction(const Point& at) const {
  const auto unscaled = [&](int index) {
    const double range = 1 / axes[index].inverse_range, value = axes[index].least + at[index] * range;
    // The origin is a special place, and rounding must not move a sample off it.
    return std::abs(value) <= 1e-12 * range ? 0 : value;
  };
  if (!axes[0].wraps && !axes[1].wraps) return {unscaled(0), unscaled(1)};
  const int turning = axes[0].wraps ? 0 : 1;
  const auto [sin, cos] = math::sin_cos(360 * at[turning]);
  return {cos * unscaled(1 - turning), sin * unscaled(1 - turning)};
}

SpacePlot SampleLayout::plot() const {
  SpacePlot plot{.edges = map.edges()};
  if (!bands) plot.triangles = map.triangles();
  for (const Axis& axis : axes) plot.axes.push_back({&axis.value, axis.least, axis.most, axis.wraps});
  for (const SampleMap::Site& site : map.sites()) {
    SpacePlot::Site& own = plot.sites.emplace_back(SpacePlot::Site{{}, site.sample});
    for (size_t i = 0; i < axes.size(); ++i) own.at[i] = axes[i].least + site.at[i] * (axes[i].most - axes[i].least);
  }
  return plot;
}

}  // namespace posebake
