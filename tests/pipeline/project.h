#pragma once

#include <map>

#include "support/files.h"
#include "support/program.h"

namespace posebake::test {

// A folder with two small clips, a graph that mixes them by the input `a`, and a timeline of two seconds.
class Project : public Scratch {
 public:
  Project();

  // The words are split at spaces. Fails the test unless the program ends with that status.
  Finished run(const std::string& words, int status = 0) const;

  // Replaces the first such text in a file.
  void edit(const std::string& file, const std::string& from, const std::string& to) const;

  // The bytes of each file under a folder, but for hidden ones.
  std::map<std::string, std::string> files_in(const std::string& below) const;
};

// One second in which the hip turns by so many degrees. The knee is a metre below it.
std::string turning_clip(double degrees);

}  // namespace posebake::test
