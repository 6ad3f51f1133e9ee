#pragma once

#include <exception>
#include <memory>
#include <string>
#include <vector>

namespace posebake {

// A file that messages can point into. Binary files have a name and no text.
struct SourceFile {
  std::string name;
  std::string text;
};

// Lines and columns count from 1; 0 means unknown. A column counts bytes.
struct Place {
  std::shared_ptr<const SourceFile> file;
  int line = 0;
  int column = 0;

  static Place of_file(std::string name);
  std::string file_name() const { return file ? file->name : std::string(); }
  std::string to_string() const;
};

// Something to tell the user: where, what is wrong, and what to do about it.
struct Diagnostic {
  Place place;
  std::string message;
  std::string remedy;

  // In a compiler's form, with the source line echoed. `label` is "error", "warning" or "note".
  std::string render(const std::string& label, bool colour = false) const;
};

using Warnings = std::vector<Diagnostic>;

// The values are the program's exit statuses.
enum class Fault { input = 2, system = 3 };

class Error : public std::exception {
 public:
  Error(Place place, std::string message, std::string remedy = {}, Fault fault = Fault::input);

  const Diagnostic& diagnostic() const { return diagnostic_; }
  Fault fault() const { return fault_; }
  const char* what() const noexcept override { return rendered_.c_str(); }

 private:
  Diagnostic diagnostic_;
  Fault fault_;
  std::string rendered_;
};

}  // namespace posebake
