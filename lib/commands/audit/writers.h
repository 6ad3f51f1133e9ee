#pragma once

#include "commands/audit/results.h"
#include "commands/audit/spool.h"
#include "text/json.h"

// An audit in each of its forms. They write as the files come, and keep none.
namespace posebake::audit {

class Writer {
 public:
  virtual ~Writer() = default;
  virtual void add(const FileAudit& file) = 0;
  virtual void finish() {}
};

std::unique_ptr<Writer> table_writer(TextSink out);  // for people: a row for each clip, and then the findings
std::unique_ptr<Writer> json_writer(TextSink out);
std::unique_ptr<Writer> csv_writer(TextSink out);
std::unique_ptr<Writer> junit_writer(TextSink out);
std::unique_ptr<Writer> sarif_writer(TextSink out);
std::unique_ptr<Writer> page_writer(TextSink out);  // needs the clips' page data

JsonObject clip_json(const FileAudit& file, const ClipAudit& clip);

// A clip's own findings, after its file's.
Findings findings_of(const FileAudit& file, const ClipAudit& clip);

// Each finding once, with its clip or nullptr.
void for_each_finding(const FileAudit& file, const std::function<void(const Finding&, const ClipAudit*)>& visit);

}  // namespace posebake::audit
