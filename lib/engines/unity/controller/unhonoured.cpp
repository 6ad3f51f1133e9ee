#include "engines/unity/controller/unhonoured.h"

#include <fmt/core.h>

#include "base/text.h"

namespace posebake::unity {

void Unhonoured::note(const std::string& what, const Property& where, const std::string& owner, const char* remedy) {
  std::vector<std::string>& owners = uses_.try_emplace(what, Uses{where.place(), remedy}).first->second.owners;
  std::string quoted = fmt::format("\"{}\"", shortened(owner));
  if (owners.empty() || owners.back() != quoted) owners.push_back(std::move(quoted));
}

void Unhonoured::note_behaviours(const Property& list, const std::string& owner) {
  for (const Property& item : list.items()) {
    const Object* behaviour = project_.follow(item);
    if (behaviour == nullptr) continue;
    const std::string script = project_.script_name((*behaviour)["m_Script"]);
    note(script.empty() ? "a StateMachineBehaviour" : fmt::format("the behaviour {}", script), item, owner,
         "if it sets parameters, set them in the timeline");
  }
}

void Unhonoured::look_at(const Property& layer) {
  const std::string name = layer["m_Name"].text();
  if (layer["m_IKPass"].flag()) {
    note("the IK pass", layer["m_IKPass"], name,
         "poses are those before OnAnimatorIK; a graph that includes this one can add IK");
  }
  for (const Property& state : layer["m_Behaviours"].items()) note_behaviours(state["m_StateMachineBehaviours"], name);
}

void Unhonoured::look_at(const Machine& machine) {
  for (const Object* owner : machine.owners) {
    const Object& object = *owner;
    note_behaviours(object["m_StateMachineBehaviours"], object.name());
    if (object["m_IKOnFeet"].flag())
      note("Foot IK", object["m_IKOnFeet"], object.name(), "feet are where the clips put them");
    if (!object["m_MirrorParameterActive"].flag()) continue;
    parameters_.note_read(object["m_MirrorParameter"].text());
    note("mirroring by a parameter", object["m_MirrorParameter"], object.name(), "the state plays unmirrored");
  }
}

void Unhonoured::add_to(Warnings& warnings) const {
  for (const auto& [what, uses] : uses_) {
    warnings.push_back({"not-honoured", uses.first,
                        fmt::format("{} is not honoured, in {}", what, listed(uses.owners, 4)), uses.remedy});
  }
}

}  // namespace posebake::unity
