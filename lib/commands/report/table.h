#pragma once

#include <optional>

#include "commands/report/series.h"
#include "text/json.h"

namespace posebake::page {

class Payload;

// Columns of numbers with a row for each frame. Whenever it outgrows its budget it drops every other row, so neither
// the page nor the memory that making it takes grows with the run.
class Table {
 public:
  struct Column {
    double step = 0;    // values are rounded to multiples of it; 0 keeps a float's bits
    double blank = 0;   // in a row that does not set it
    bool peak = false;  // a kept row holds the largest value since the one before, so that no spike is lost
  };

  explicit Table(size_t budget_bytes) : budget_(budget_bytes) {}

  // Columns are added before the first row. Returns the index of the first new one.
  int add(const Column& column, int count = 1);

  void set(int column, double value) { row_[column] = value; }
  void end_row();

  // In place of `end_row`, for a page that is sent its rows as they come.
  void move_row_to(std::vector<float>& out);

  // How many frames lie between two kept rows.
  int64_t stride() const { return stride_; }
  const Series& series(int column) const { return columns_[column].series; }

  JsonValue describe(Payload& payload) const;

 private:
  struct Stored {
    Column column;
    Series series;
    std::optional<int64_t> highest;  // since the last kept row
  };

  int64_t kept() const { return (rows_ + stride_ - 1) / stride_; }
  size_t cost() const;
  void thin();

  size_t budget_;
  std::vector<Stored> columns_;
  std::vector<double> row_;
  int64_t rows_ = 0;
  int64_t stride_ = 1;
};

}  // namespace posebake::page
