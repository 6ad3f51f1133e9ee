#include "workspace.h"

namespace posebake::unity::test {

TEST_CASE("a GUID is found under Assets, Packages and the search paths, and not where Unity does not look") {
  Workspace work;
  const std::string tree = "--- !u!206 &7\nBlendTree:\n  m_Name: Move\n";
  work.asset("Assets/Far/Away/A.controller", 2, tree);
  work.asset("Packages/com.pack/B.asset", 3, tree);
  work.asset("Elsewhere/C.controller", 4, tree);
  work.asset("Assets/Samples~/D.controller", 5, tree);
  work.asset("Assets/.old/E.controller", 6, tree);
  work.asset("Library/F.controller", 7, tree);
  std::filesystem::remove(work.asset("Assets/Deleted.controller", 8, tree));
  work.asset("Shared/G.controller", 9, tree);
  std::filesystem::create_directory_symlink(work.scratch / "Shared", work.scratch / "Assets/Linked");
  std::filesystem::create_directory_symlink(work.scratch / "Assets", work.scratch / "Assets/Far/Up");
  work.request.search_paths = {work.scratch / "Elsewhere/"};
  std::vector<std::string> references;
  for (int number = 2; number <= 9; ++number) references.push_back(reference(7, number));
  references.push_back(reference(8, 2));
  work.open(references);
  std::string found;
  for (const Property& use : work.uses) found += work.project->follow(use) != nullptr ? 'y' : 'n';
  CHECK(found == "yyynnnnyn");
  CHECK_THAT(work.project->not_found(work.uses[3], "x", "it").remedy, Catch::Contains("--search-path"));
  CHECK_THAT(work.project->not_found(work.uses[8], "x", "it").message, Catch::Contains("no longer in A.controller"));
  const Paths files = work.project->files();
  CHECK(std::count(files.begin(), files.end(), work.scratch / "Packages/com.pack/B.asset.meta") == 1);
  CHECK(files.size() == 9);
}

TEST_CASE("controllers share one index, and each gets the nearer of two files with one GUID") {
  Workspace work;
  std::shared_ptr<const void> shared;
  work.request.once = [&](const std::string& /*key*/, const auto& make) { return shared ? shared : shared = make(); };
  work.asset("Assets/A/Walk.anim", 2, "");
  work.asset("Assets/B/Walk.anim", 2, "");
  work.open({}, "Assets/A");
  CHECK_FALSE(work.project->find(guid(3)));
  CHECK(work.project->find(guid(2)) == work.scratch / "Assets/A/Walk.anim");
  work.asset("Assets/B/Late.anim", 3, "");
  work.open({}, "Assets/B");
  CHECK(work.project->find(guid(2)) == work.scratch / "Assets/B/Walk.anim");
  CHECK_FALSE(work.project->find(guid(3)));
}

}  // namespace posebake::unity::test
