#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace posebake::audit {

using TextSink = std::function<void(std::string_view)>;

// Text that must wait for what comes before it in an output. Once it is long, it waits in a temporary file.
class Spool {
 public:
  // Both throw an Error if the temporary file fails.
  void add(std::string_view text);
  void pour(const TextSink& sink);

 private:
  struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  std::string latest_;
  std::unique_ptr<std::FILE, Closer> earlier_;
};

}  // namespace posebake::audit
