#include "commands/report/table.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "commands/report/payload.h"
#include "math/functions.h"

namespace posebake::page {
namespace {

constexpr int64_t rows_between_checks = 256;

// Larger values give larger numbers, in both forms.
int64_t quantised(double value, double step) {
  if (std::isnan(value)) return 0;
  if (step > 0) {
    constexpr auto most = static_cast<double>(Series::largest);
    return static_cast<int64_t>(math::floor(std::clamp(value / step, -most, most) + 0.5));
  }
  const double size = std::min<double>(std::abs(value), std::numeric_limits<float>::max());
  const int64_t bits = std::bit_cast<int32_t>(static_cast<float>(size));
  return value < 0 ? -bits : bits;
}

}  // namespace

int Table::add(const Column& column, int count) {
  columns_.insert(columns_.end(), count, {column});
  row_.insert(row_.end(), count, column.blank);
  return static_cast<int>(columns_.size()) - count;
}

void Table::end_row() {
  const bool keeps = rows_++ % stride_ == 0;
  for (size_t i = 0; i < columns_.size(); ++i) {
    auto& [column, series, highest] = columns_[i];
    if (keeps || column.peak) {
      const int64_t value = quantised(row_[i], column.step);
      highest = std::max(highest.value_or(value), value);
    }
    if (keeps) series.add(*std::exchange(highest, std::nullopt));
    row_[i] = column.blank;
  }
  if (keeps && kept() % rows_between_checks == 0 && cost() > budget_) thin();
}

void Table::move_row_to(std::vector<float>& out) {
  constexpr double most = std::numeric_limits<float>::max();
  for (size_t i = 0; i < columns_.size(); ++i)
    out.push_back(static_cast<float>(std::clamp(std::exchange(row_[i], columns_[i].column.blank), -most, most)));
}

// The page unpacks every row of a column that moves at all, so such a row is never quite free.
size_t Table::cost() const {
  size_t bytes = 0;
  for (const Stored& stored : columns_) {
    if (stored.series.moves()) bytes += std::max<size_t>(stored.series.byte_count(), kept() / 2);
  }
  return bytes;
}

void Table::thin() {
  for (auto& [column, series, highest] : columns_) {
    const std::vector<int64_t> values = std::exchange(series, {}).values();
    for (size_t i = 0; i < values.size(); i += 2) {
      series.add(column.peak && i > 0 ? std::max(values[i - 1], values[i]) : values[i]);
    }
    if (column.peak && values.size() % 2 == 0) highest = values.back();
  }
  stride_ *= 2;
}

JsonValue Table::describe(Payload& payload) const {
  const auto column_json = [&](const Stored& stored) {
    Series series = stored.series;
    if (stored.highest) series.add(*stored.highest);
    return JsonObject()
        .add("step", stored.column.step)
        .add("peak", stored.column.peak)
        .add("count", series.moves() ? kept() + (stored.highest ? 1 : 0) : 1)
        .add("bytes", payload.add(series.bytes()));
  };
  return JsonObject().add("stride", stride_).add("columns", json_list(columns_, column_json));
}

}  // namespace posebake::page
