#include "engines/unity/nodes/faults.h"

namespace posebake::unity {

const Keys fault_keys{"a fault",
                      {{"code", "!text", "its finding's code"},
                       {"message", "!text", "what is wrong"},
                       {"remedy", "!text", "what to do"}}};

std::vector<Diagnostic> read_faults(const Value& list) {
  static const std::vector<std::string> codes{"any-state-to-self",    "trigger-stays-set", "exit-time-misses",
                                              "mixed-write-defaults", "unused-parameter",  "missing-parameter",
                                              "ignored-transition"};
  std::vector<Diagnostic> faults;
  for (const Value& item : list.items()) {
    const Fields fields(item, fault_keys);
    faults.push_back({codes[fields["code"].choice(codes, "codes")].c_str(), item.place(), fields["message"].text(),
                      fields["remedy"].text()});
  }
  return faults;
}

}  // namespace posebake::unity
