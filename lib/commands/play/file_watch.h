#pragma once

#include <map>
#include <string>

#include "platform/paths.h"

namespace posebake::play {

// Notices that files were saved, however the editor does it. It asks the file system each time, which also works on
// network drives and in containers, where no notice of a change arrives.
class FileWatch {
 public:
  // A file that is watched already keeps what was last seen of it, so that a save during a load is not missed.
  void add(const Paths& files);

  // Returns whether that left any out.
  bool keep_only(const Paths& files);

  bool has_news() const;

  // The files that changed, once a call finds no further change: an editor may save in several steps.
  Paths saved();

 private:
  std::map<std::filesystem::path, std::string> identities_;
  Paths changed_;
};

}  // namespace posebake::play
