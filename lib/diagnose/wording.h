#pragma once

#include <string>
#include <string_view>
#include <vector>

// Pieces of the text that the diagnostics print and write.
namespace posebake {

// A line for each row, with the cells made printable and set in columns.
std::string aligned(const std::vector<std::vector<std::string>>& rows, std::string_view indent);

// A JSON array with a line for each item, whose closing bracket has that indent.
std::string json_lines(const std::vector<std::string>& items, const std::string& indent = "");

// As one YAML scalar that reads back as this text, in a block or between brackets.
std::string yaml_scalar(std::string_view text);

}  // namespace posebake
