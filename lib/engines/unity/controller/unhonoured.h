#pragma once

#include "engines/unity/controller/machine.h"

namespace posebake::unity {

// Warnings of what a controller has and no run does. Each kind is named once, with where it is.
class Unhonoured {
 public:
  Unhonoured(Project& project, Parameters& parameters) : project_(project), parameters_(parameters) {}

  void look_at(const Property& layer);
  void look_at(const Machine& machine);

  void add_to(Warnings& warnings) const;

 private:
  struct Uses {
    Place first;
    const char* remedy;
    std::vector<std::string> owners = {};
  };

  void note(const std::string& what, const Property& where, const std::string& owner, const char* remedy);
  void note_behaviours(const Property& list, const std::string& owner);

  Project& project_;
  Parameters& parameters_;
  std::map<std::string, Uses> uses_;
};

}  // namespace posebake::unity
