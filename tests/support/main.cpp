// Catch2's own main, and two things for ctest: a list of the cases, and a status for a skipped one.
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>

#include "support/files.h"

namespace {

constexpr int skipped_status = 77;

// Catch2 reads a name on its command line as a filter, in which these marks have meanings.
std::string filter_for(const std::string& name) {
  std::string filter;
  for (const char mark : name) {
    if (std::string_view("\\,[]\"~-").find(mark) != std::string_view::npos) filter += '\\';
    filter += mark;
  }
  return filter;
}

// A CMake script that adds each case as a test, labelled with its folder and its tags.
void list_for_ctest(const std::string& program, const std::string& folder) {
  const auto literal = [](const std::string& text) { return " [====[" + text + "]====]"; };
  for (const Catch::TestCase& test : Catch::getRegistryHub().getTestCaseRegistry().getAllTests()) {
    if (test.isHidden()) continue;
    const std::string name = literal(folder + ": " + test.name);
    std::string labels = folder;
    for (const std::string& tag : test.tags) labels += ";" + tag;
    std::cout << "add_test(" << name << literal(program) << literal(filter_for(test.name)) << " --warn NoTests)\n"
              << "set_tests_properties(" << name << " PROPERTIES SKIP_RETURN_CODE " << skipped_status << " LABELS"
              << literal(labels) << ")\n";
  }
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): that fails the test
  Catch::Session session;
  if (argc == 3 && std::string_view(argv[1]) == "--list-for-ctest") {
    list_for_ctest(argv[0], argv[2]);
    return 0;
  }
  if (session.run(argc, argv) != 0) return 1;
  return posebake::test::any_skipped() ? skipped_status : 0;
}
