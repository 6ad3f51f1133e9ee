#include "commands/audit/spool.h"

#include "base/error.h"

namespace posebake::audit {
namespace {

constexpr size_t most_held_bytes = size_t{1} << 18;

Error spool_error() {
  return {{},
          "the findings cannot be kept in a temporary file",
          "make room in the temporary folder, or audit fewer files at once",
          Fault::system};
}

}  // namespace

void Spool::add(std::string_view text) {
  latest_ += text;
  if (latest_.size() < most_held_bytes) return;
  if (!earlier_) earlier_.reset(std::tmpfile());
  if (!earlier_ || std::fwrite(latest_.data(), 1, latest_.size(), earlier_.get()) != latest_.size())
    throw spool_error();
  latest_.clear();
}

void Spool::pour(const TextSink& sink) {
  if (earlier_) {
    if (std::fseek(earlier_.get(), 0, SEEK_SET) != 0) throw spool_error();
    std::string part(most_held_bytes, '\0');
    while (const size_t size = std::fread(part.data(), 1, part.size(), earlier_.get())) sink({part.data(), size});
    if (std::ferror(earlier_.get()) != 0) throw spool_error();
  }
  sink(latest_);
}

}  // namespace posebake::audit
