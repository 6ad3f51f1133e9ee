#include "timeline/table.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace posebake {
namespace {

size_t time_column_of(const CsvReader& table) {
  if (const std::optional<size_t> column = table.time_column()) return *column;
  throw Error({table.file_place().file, 1, 1}, "the timeline has no `time` column",
              "start with a row of headings, as in time,speed,in_air; times are in seconds\n"
              "a game's own log is read through a YAML timeline's `log` key, which maps its columns");
}

class CsvTimeline {
 public:
  CsvTimeline(TextStream text, std::span<const Input> inputs, Warnings& warnings)
      : table_(std::move(text), is_time_heading),
        time_column_(time_column_of(table_)),
        warnings_(warnings),
        timeline_{table_.file_place()} {
    for (size_t i = 0; i < table_.headings().size(); ++i) {
      if (i == time_column_) continue;
      if (!table_.headings()[i].text.empty()) {
        add_column(i, inputs);
      } else if (i > 0) {  // a first column with no heading holds a table's row numbers
        unheaded_.push_back(i);
      }
    }
  }

  Timeline read() {
    if (!table_.next()) refuse_empty_table(table_, time_column_);
    const Place first_row = table_.place_of(time_column_);
    do {
      read_row();
    } while (table_.next());
    for (Column& column : columns_) {
      if (!column.target.input->fires()) {
        column.curve.add_to(timeline_, table_.heading(column.index));
      } else {
        add_trigger(timeline_, *column.target.input, std::move(column.fires), table_.heading(column.index));
      }
    }
    warn_of_late_start(timeline_, first_row, warnings_);
    return std::move(timeline_);
  }

 private:
  struct Column {
    size_t index;
    InputPart target;
    CurveBuilder curve;
    std::vector<Trigger::Firing> fires = {};
  };

  void add_column(size_t index, std::span<const Input> inputs) {
    const Value heading = table_.heading(index);
    if (is_time_heading(heading.text())) heading.fail("there are two `time` columns", "remove one");
    const InputPart target = find_column_input(heading, inputs);
    for (const Column& earlier : columns_) {
      if (earlier.target.input != target.input || earlier.target.part != target.part) continue;
      heading.fail(fmt::format("there are two columns for \"{}\"", heading.text()), "remove one");
    }
    columns_.push_back({index, target, CurveBuilder(target, Curve::Shape::linear, row_times_)});
  }

  void read_row() {
    for (const size_t column : unheaded_) {
      if (!table_.text(column).empty()) table_.refuse_stray_cell(column);
    }
    const double time = time_in(table_, time_column_);
    timeline_.last_moment = std::max(timeline_.last_moment, time);
    for (Column& column : columns_) {
      if (table_.text(column.index).empty()) continue;
      const Input& input = *column.target.input;
      const double value = input_part_in(table_, column.index, input);
      if (!input.fires()) {
        if (!column.curve.is_next(time)) column.curve.refuse_order(time, table_.place_of(time_column_));
        add_row_key(column.curve, time, value, table_, column.index, warnings_);
      } else if (value != input.fallback.x) {
        column.fires.push_back({time < 0 ? table_.value(time_column_).number(0) : time, value});
      }
    }
  }

  CsvReader table_;
  size_t time_column_;
  Warnings& warnings_;
  Timeline timeline_;
  SharedNumbers row_times_;
  std::vector<Column> columns_;
  std::vector<size_t> unheaded_;
};

}  // namespace

bool is_time_heading(std::string_view heading) {
  return same_letters(heading, "time") || same_letters(heading, "time (s)") || same_letters(heading, "time [s]");
}

// A Value is slow to make, so only a cell that is not plainly right becomes one, to be judged and worded by it.
double time_in(CsvReader& table, size_t column) {
  if (table.text(column).empty()) table.value(column).fail("this row has no time", "give it one, or remove the row");
  if (table.text(column).find(':') != std::string_view::npos)
    table.value(column).fail("this is a time of day, and not a number", "write each row's time as a count of seconds");
  const std::optional<double> time = table.number<double>(column);
  return time && std::abs(*time) <= largest_key ? *time : table.value(column).number(-largest_key, largest_key);
}

double input_part_in(CsvReader& table, size_t column, const Input& input) {
  if (const std::optional<bool> word = input.type() == Type::boolean ? parse_bool(table.text(column)) : std::nullopt)
    return *word ? 1 : 0;
  // Adding 0 turns -0 into 0.
  const std::optional<double> number = table.number<double>(column);
  if (number && is_value_of(input, *number)) return input.steps() ? *number + 0.0 : *number;
  return input.read_part(table.value(column));
}

InputPart find_column_input(const Value& name, std::span<const Input> inputs) {
  const InputPart target = find_input(name, inputs);
  if (target.count() == 1) return target;
  const Input& input = *target.input;
  name.fail(fmt::format("\"{}\" is a {}, and needs a column for each part", input.name, input.kind_name()),
            fmt::format("name the parts, as in {}.{}", input.name, input.part_names()[1]));
}

void add_row_key(CurveBuilder& curve, double time, double value, const CsvReader& table, size_t column,
                 Warnings& warnings) {
  if (std::optional<Diagnostic> warning = curve.add_key(time, {value})) {
    warning->place = table.place_of(column);
    warnings.push_back(std::move(*warning));
  }
}

void refuse_empty_table(const CsvReader& table, size_t time_column) {
  table.heading(time_column).fail("the file has headings but no rows", "add a row for time 0");
}

Timeline read_csv_timeline(TextStream text, std::span<const Input> inputs, Warnings& warnings) {
  return CsvTimeline(std::move(text), inputs, warnings).read();
}

double csv_timeline_end(TextStream text) {
  CsvReader table(std::move(text), is_time_heading);
  const size_t column = time_column_of(table);
  double last = 0;
  while (table.next()) last = std::max(last, table.number<double>(column).value_or(0));
  return last;
}

}  // namespace posebake
