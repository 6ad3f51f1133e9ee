#include <fmt/core.h>

#include "checking.h"
#include "support/mannequin_project.h"

// Advice that release 1.0 got wrong.
namespace posebake::test {

TEST_CASE("planted feet that turn with the actor are a note, or with --strict a warning") {
  Findings findings = check("actor: {rotation: 'rotator(0, 30 * time, 0)'}\noutput: idle", "duration: 3");
  CHECK(codes_of(findings).empty());
  CHECK(says(finding_of(findings, "foot-slide").message, "turn 90 degrees on the spot"));
  make_strict(findings);
  CHECK(codes_of(findings) == "foot-slide");
  CHECK(check("output: turn_right", "duration: 3").empty());
}

TEST_CASE("feet that keep slipping a little are a note") {
  const Findings findings = check("actor: {position: [0, 0, time * 0.42]}\noutput: walk", "duration: 3");
  CHECK(codes_of(findings).empty());
  CHECK(says(finding_of(findings, "foot-slide").message, "step at 76.9%"));  // 1.4 of 1.82 m/s
}

TEST_CASE("a dodge drags its feet by design, whether or not the actor moved before it", "[shared]") {
  if (!have_shared()) return;
  const Scratch scratch;
  scratch.write("graph.yaml", R"(
skeleton: Rig_Medium_MovementAdvanced.glb
clips: {dodge: {file: Rig_Medium_MovementAdvanced.glb, take: Dodge_Backward, loop: false, root_motion: root}}
actor: {position: 'vector(0, 0, min(time, 0.1) / 10)'}
output: {type: switch, poses: [rest, dodge], index: 'if(time > 1, 1, 0)', restart: true, duration: 0.05}
silence: pop
)");
  const Finished done = run_posebake(scratch.folder(), {"check", "graph.yaml", "--duration", "2", "--search-path",
                                                        shared_path("data/kaykit/gltf").string()});
  CHECK(!says(done.out, "foot-slide"));
  CHECK(done.status == 0);
}

TEST_CASE("a finding about no file still has a location in SARIF") {
  const MannequinProject project("output: idle");
  const Finished done = project.run({"check", "graph.yaml", "--sarif", "--duration", "soon"});
  CHECK(done.status == 2);
  for (const char* part : {"\"uri\": \"graph.yaml\"", "\"$schema\"", "\"fullDescription\"", "\"help\""})
    CHECK(says(done.out, part));
}

}  // namespace posebake::test
