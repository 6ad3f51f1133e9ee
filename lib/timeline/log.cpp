#include "timeline/log.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/map_with.h"
#include "base/text.h"
#include "timeline/table.h"

namespace posebake {
namespace {

const Keys log_time_keys{"a log's time",
                         {{"column", "!text", "its heading"},
                          {"scale", "number", "seconds for each of its units, such as 0.001 for milliseconds (1)"},
                          {"offset", "number", "the time of the first row, in seconds (0)"}}};

const Keys log_input_keys{"a log's input",
                          {{"column", "!text", "its heading"},
                           {"scale", "number", "multiplies each cell (1)"},
                           {"offset", "number", "is added after that (0)"},
                           {"equals", "text|bool|[text]", "true where the cell is this, or one of these"},
                           {"interpolation", "'step'|'linear'|'cubic'", "how it moves between rows (linear)"}}};

// A bare name stands for {column: NAME}.
Fields column_fields(const Value& written, const Keys& keys) {
  if (!written.is_scalar()) return {written, keys};
  return {map_with("column", written), keys};
}

[[noreturn]] void refuse_column(const CsvReader& table, const Value& name, std::string_view wanted) {
  if (table.headings().empty()) throw Error(table.file_place(), "the log is empty", "record it again");
  std::vector<std::string> headings;
  for (const CsvCell& cell : table.headings()) {
    if (!cell.text.empty()) headings.push_back(shortened(cell.text));
  }
  name.fail(fmt::format("{} has no column \"{}\"", table.file_place().file_name(), shortened(wanted)),
            suggestion(wanted, headings, "columns"));
}

// In another letter case too, if none is spelt just so.
size_t find_column(const CsvReader& table, const Value& name) {
  const std::string_view wanted = trimmed(name.text());
  for (const bool exactly : {true, false}) {
    std::optional<size_t> found;
    for (size_t i = 0; i < table.headings().size(); ++i) {
      const std::string& heading = table.headings()[i].text;
      if (exactly ? heading != wanted : !same_letters(heading, wanted)) continue;
      if (found) table.heading(i).fail(fmt::format("there are two columns \"{}\"", wanted), "rename one of them");
      found = i;
    }
    if (found) return *found;
  }
  refuse_column(table, name, wanted);
}

bool names_milliseconds(std::string_view heading) {
  const std::string lower = lower_case(heading);
  return lower == "ms" || lower == "(ms)" || lower == "[ms]" || lower == "milliseconds" || lower.ends_with("(ms)") ||
         lower.ends_with("[ms]") || lower.ends_with("_ms") || lower.ends_with(" ms");
}

// The rows of a log, with their times in the run.
class LogRows {
 public:
  LogRows(const Fields& log, const std::filesystem::path& file, Warnings& warnings)
      : table(TextStream(file), heading_test(log)), warnings_(warnings) {
    if (log.find("time") == nullptr) {
      const std::optional<size_t> found = table.time_column();
      if (!found)
        log.map().fail("the log has no `time` column",
                       "name the one that it has, as in time: {column: Tick, scale: 0.02}");
      column_ = *found;
      return;
    }
    const Fields keys = column_fields(log["time"], log_time_keys);
    column_ = find_column(table, keys["column"]);
    scale_ = keys.number("scale", 1, -largest_key, largest_key);
    offset_ = keys.number("offset", 0, -largest_key, largest_key);
    has_scale_ = keys.find("scale") != nullptr;
    if (scale_ <= 0) keys["scale"].fail("the scale of time must be above 0", "write 0.001 for milliseconds");
    check_unit(keys["column"]);
  }

  bool next() {
    bool any = table.next();
    if (any && !first_ && names_milliseconds(table.text(column_))) {
      check_unit(table.value(column_));
      any = table.next();
    }
    if (!any && !first_) refuse_empty_table(table, column_);
    if (!any) return false;
    if (is_cut_off()) {
      warnings_.push_back({"log-cut-off", table.place_of(0),
                           "the log stops in the middle of this row, which is left out",
                           "the game may have crashed, or may still be writing it"});
      return table.next();
    }
    const double written = time_in(table, column_);
    if (first_ && written < last_) {
      table.value(column_).fail(fmt::format("time {} comes after time {}", written, last_),
                                "sort the rows by time; if the clock restarts here, split the log in two");
    }
    first_ = first_.value_or(written);
    last_ = written;
    time = (written - *first_) * scale_ + offset_;
    all_rows_full_ = all_rows_full_ && table.width() >= table.headings().size();
    return true;
  }

  CsvReader table;
  double time = 0;

 private:
  static CsvReader::HeadingTest heading_test(const Fields& log) {
    if (log.find("time") == nullptr) return is_time_heading;
    const std::string name(trimmed(column_fields(log["time"], log_time_keys)["column"].text()));
    return [name](std::string_view heading) { return same_letters(heading, name); };
  }

  void check_unit(const Value& unit) {
    if (has_scale_ || !names_milliseconds(unit.text())) return;
    warnings_.push_back({"time-unit", unit.place(), "the log's times seem to be milliseconds, and are read as seconds",
                         "give `time` a `scale` of 0.001, or of 1 if they are seconds"});
  }

  bool is_cut_off() const {
    return first_ && all_rows_full_ && table.width() < table.headings().size() && table.lacks_line_end();
  }

  Warnings& warnings_;
  size_t column_ = 0;
  double scale_ = 1, offset_ = 0;
  bool has_scale_ = false;
  std::optional<double> first_;  // as written
  double last_ = 0;
  bool all_rows_full_ = true;
};

// The `equals` of one input. Letter case does not count, and numbers and bools compare by value.
class Equality {
 public:
  explicit Equality(const Value& written) : written_(written) {
    for (const Value& word : written.one_or_more()) words_.push_back({word.text(), value_of(word.text())});
  }

  bool holds(const std::string& cell) {
    const auto fits = [&](const Word& word) {
      return same_letters(word.text, cell) || (word.value && word.value == value_of(cell));
    };
    const bool found = std::any_of(words_.begin(), words_.end(), fits);
    ever_held_ = ever_held_ || found;
    if (!ever_held_ && !cell.empty() && seen_.size() < most_seen && std::count(seen_.begin(), seen_.end(), cell) == 0)
      seen_.push_back(cell);
    return found;
  }

  void warn_if_never_held(const std::string& heading, Warnings& warnings) const {
    if (ever_held_ || words_.empty()) return;
    warnings.push_back({"never-equal", written_.place(),
                        fmt::format("the column \"{}\" is never \"{}\"", heading, shortened(words_[0].text)),
                        suggestion(words_[0].text, seen_, seen_.size() < most_seen ? "values" : "first values")});
  }

 private:
  static constexpr size_t most_seen = 20;

  struct Word {
    std::string text;
    std::optional<double> value;
  };

  static std::optional<double> value_of(std::string text) {
    if (const std::optional<bool> word = parse_bool(text)) return *word ? 1 : 0;
    std::replace(text.begin(), text.end(), ',', '.');
    return parse_number(text);
  }

  Value written_;
  std::vector<Word> words_;
  std::vector<std::string> seen_;
  bool ever_held_ = false;
};

// One column on its way to one input.
class LogInput {
 public:
  LogInput(Value name, const Fields& keys, const InputPart& target, const CsvReader& table, const SharedNumbers& times)
      : name_(std::move(name)),
        input_(*target.input),
        column_(find_column(table, keys["column"])),
        scale_(keys.number("scale", 1, -largest_key, largest_key)),
        offset_(keys.number("offset", 0, -largest_key, largest_key)),
        curve_(target, shape_of(keys), times) {
    if (const Value* words = keys.find("equals")) equality_.emplace(*words);
    if (equality_ && input_.kind == Input::Kind::request)
      keys["equals"].fail("a request has no `equals`", "its column has what is asked for, and is empty on other rows");
    for (const char* key : {"scale", "offset"}) {
      keys.exclusive("equals", key);
      if (keys.find(key) == nullptr || input_.type() != Type::boolean) continue;
      keys[key].fail(fmt::format("\"{}\" is a {}, which has no `{}`", input_.name, input_.kind_name(), key),
                     "use `equals`, or read the column into a float and compare that in the graph");
    }
  }

  void read(LogRows& rows, Warnings& warnings) {
    const std::optional<double> value = value_in(rows.table);
    if (input_.kind == Input::Kind::trigger) {
      const bool is_true = value.value_or(0) != 0;
      if (is_true && !was_true_ && reached(rows.time, 0)) fires_.push_back({rows.time});
      was_true_ = is_true;
    } else if (input_.fires()) {
      if (value && reached(rows.time, 0)) fires_.push_back({rows.time, *value});
    } else if (value) {
      add_row_key(curve_, rows.time, *value, rows.table, column_, warnings);
    }
  }

  void add_to(Timeline& timeline, const CsvReader& table, Warnings& warnings) {
    if (equality_) equality_->warn_if_never_held(table.headings()[column_].text, warnings);
    if (input_.fires()) return add_trigger(timeline, input_, std::move(fires_), name_);
    curve_.add_to(timeline, name_);
  }

 private:
  static Curve::Shape shape_of(const Fields& keys) {
    if (const Value* word = keys.find("interpolation")) return read_interpolation(*word);
    return keys.find("equals") != nullptr ? Curve::Shape::step : Curve::Shape::linear;
  }

  std::optional<double> value_in(CsvReader& table) {
    const std::string& cell = table.text(column_);
    if (equality_) return equality_->holds(cell) ? 1 : 0;
    if (cell.empty()) return std::nullopt;
    const bool is_word = input_.type() == Type::boolean && !parse_bool(cell) && !table.number<double>(column_);
    if (is_word) {
      table.value(column_).fail(fmt::format("\"{}\" is neither true nor false", shortened(cell)),
                                fmt::format("say which text makes \"{}\" true, with `equals`", input_.name));
    }
    if (scale_ == 1 && offset_ == 0) return input_part_in(table, column_, input_);
    double value = input_part_in(table, column_, any_number_) * scale_ + offset_;
    // 30 * 0.1 is not quite 3.
    if (input_.steps() && !input_.fires() && std::abs(value - std::round(value)) < 1e-9) value = std::round(value);
    if (is_value_of(input_, value)) return value;
    table.value(column_).fail(
        fmt::format("this comes to {}, which the {} \"{}\" cannot hold", value, input_.kind_name(), input_.name),
        "check its `scale` and `offset`");
  }

  inline static const Input any_number_;

  Value name_;
  const Input& input_;
  size_t column_;
  double scale_, offset_;
  std::optional<Equality> equality_;
  CurveBuilder curve_;
  std::vector<Trigger::Firing> fires_;
  bool was_true_ = false;
};

}  // namespace

const Keys log_keys{"a log",
                    {{"file", "!text", "a CSV file; columns that are not named here are ignored"},
                     {"time", "text|@", "the column of times, whose first row is time 0 (`time`)", &log_time_keys},
                     {"inputs", "!{text|@}", "for each input or part of one, its column", &log_input_keys}}};

void add_log(Timeline& timeline, const Value& log, std::span<const Input> inputs, const Paths& search_paths,
             Warnings& warnings) {
  const Fields keys(log, log_keys);
  LogRows rows(keys, timeline.files.emplace_back(find_file(keys["file"], search_paths)), warnings);
  const SharedNumbers times;
  std::vector<LogInput> columns;
  for (const auto& [name, written] : keys["inputs"].entries()) {
    const InputPart target = find_column_input(name, inputs);
    columns.emplace_back(name, column_fields(written, log_input_keys), target, rows.table, times);
  }
  while (rows.next()) {
    for (LogInput& column : columns) column.read(rows, warnings);
  }
  for (LogInput& column : columns) column.add_to(timeline, rows.table, warnings);
  timeline.last_moment = std::max(timeline.last_moment, rows.time);
}

double log_end(const Value& log, const Paths& search_paths) {
  Warnings left_to_the_run;
  const Fields keys(log, log_keys);
  LogRows rows(keys, find_file(keys["file"], search_paths), left_to_the_run);
  while (rows.next()) {
  }
  return rows.time;
}

}  // namespace posebake
