#include "project/manifest.h"
#include "project/output_options.h"
#include "retarget/retarget_map.h"

namespace posebake {

const Keys joint_tolerance_keys{
    "a joint's tolerance",
    {{"position", "number", "how far a joint may deviate in model space, in metres (0)"},
     {"rotation", "number", "how far it may rotate in model space, in degrees (0)"},
     {"scale", "number", "how far its scale may differ, as a fraction (the number of `position`)"}}};

const Keys tolerance_keys{
    "a tolerance",
    {{"curve", "number", "how far a named curve may differ (the number of `position`)"},
     {"event", "number", "how far an event may move, in seconds (0)"},
     {"joints", "{@}", "for a joint, or a glob of them, the tolerance of it and all below it", &joint_tolerance_keys}},
    {&joint_tolerance_keys}};

namespace {

const Keys golden_choice_keys{
    "a golden",
    {{"golden", "'glb'|'hash'", "what `verify` keeps: every pose, or a digest of each second (glb)"},
     {"tolerance", "@", "how far a bake may be from a glb golden (exact)", &tolerance_keys}}};

}  // namespace

// None is required here, since `defaults` may give it.
const Keys job_keys{
    "a job",
    {{"name", "text|number",
      "its file's name, in which {graph}, {timeline}, {skeleton}, {output} and {SWEPT_INPUT} are filled in"},
     {"graph", "text", "a graph file, or a glob that makes a job for each"},
     {"timeline", "text", "a timeline file, or a glob"},
     {"skeleton", "text", "a skeleton file in place of the graph's, or a glob"},
     {"clips", "{any}", "clips in place of the graph's of the same names"},
     {"retarget", "bool|@", "in place of the graph's; with `skeleton`, one graph serves a whole cast",
      &retarget_map_keys},
     {"importer", "'exact'|'assimp'", "what reads FBX and glTF files, in place of the graph's and of --importer"},
     {"output", "pose", "a node or a clip to run alone, in place of the graph's output"},
     {"fps", "number|text", "frames a second, in place of the timeline's"},
     {"tick_rate", "number|text", "how often the graph advances, a second, in place of the timeline's"},
     {"duration", "number", "seconds, in place of the timeline's"},
     {"set", "{any}", "inputs that are held at a value, and new values for constants"},
     {"sweep", "{text|[any]}",
      "a list of values for each of some inputs or constants, or of poses or globs of clips for `output`; makes a job "
      "for each combination"},
     {"assertions", "[any]", "what must hold in the run, beside the timeline's; `verify` enforces it"}},
    {&output_keys, &golden_choice_keys}};

const Keys manifest_keys{"a manifest",
                         {{"version", "integer", "the format's version (1)"},
                          {"goldens", "text", "the folder in which `verify` keeps its goldens (goldens)"},
                          {"defaults", "@", "keys that every job starts from", &job_keys},
                          {"jobs", "![@]", "a list of bakes, each with a name and a graph", &job_keys}},
                         {&golden_choice_keys}};

}  // namespace posebake
