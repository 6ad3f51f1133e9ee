#include "formats/fbx/reader/document.h"

#include "base/text.h"
#include "formats/fbx/reader/version6.h"
#include "platform/machine.h"

namespace posebake::fbx {

// Both go backwards, so that the last of two properties with one name is the one found.
Properties::Properties(const Record& owner, const Properties* defaults)
    : records_(owner["Properties70"].children), defaults_(defaults) {
  constexpr size_t longest_searched = 12;
  if (records_.size() <= longest_searched) return;
  by_name_ = decltype(by_name_)(records_.size());
  for (size_t i = records_.size(); i-- > 0;) by_name_.add(records_[i]);
}

const Record& Properties::own(std::string_view name) const {
  if (by_name_.has_room()) {
    const Record* found = by_name_.find(name);
    return found ? *found : Record::none;
  }
  for (size_t i = records_.size(); i-- > 0;) {
    if (name_of(records_[i]) == name) return records_[i];
  }
  return Record::none;
}

const Record& Properties::find(std::string_view name) const {
  const Record& record = own(name);
  return record || !defaults_ ? record : defaults_->own(name);
}

int64_t Properties::integer(std::string_view name, int64_t fallback) const {
  return find(name).integer(property_value, fallback);
}

Vec3 Properties::vector(std::string_view name, const Vec3& fallback) const {
  const Record& record = find(name);
  return {record.number(property_value, fallback.x), record.number(property_value + 1, fallback.y),
          record.number(property_value + 2, fallback.z)};
}

std::vector<const Object*> Object::sources_of(std::string_view a_type, std::string_view a_subtype) const {
  std::vector<const Object*> found;
  for (const Link& link : sources) {
    if (link.object->is(a_type, a_subtype)) found.push_back(link.object);
  }
  return found;
}

const Object* Object::first_source(std::string_view a_type, std::string_view a_subtype) const {
  for (const Link& link : sources) {
    if (link.object->is(a_type, a_subtype)) return link.object;
  }
  return nullptr;
}

// "OO" joins two objects. A "P" in the place of either letter means that a property's name follows that end's id.
Connection::Connection(const Record& record) {
  const std::string_view kind = record.text(0);
  if (kind.size() != 2) return;
  const size_t target_at = kind[0] == 'P' ? 3 : 2;
  source = record.integer(1);
  target = record.integer(target_at);
  source_property = record.text(2);
  if (kind[1] == 'P') target_property = record.text(target_at + 1);
  const auto is_end = [](char letter) { return letter == 'O' || letter == 'P'; };
  well_formed = is_end(kind[0]) && is_end(kind[1]) && record.values.size() == target_at + (kind[1] == 'P' ? 2 : 1) &&
                record.values[1].is_number() && record.values[target_at].is_number();
}

Document::Document(std::string bytes, std::string name) : File(std::move(bytes), std::move(name)) {
  if (version() < 7000) translation_warnings_ = translate_version6(*this, root_to_translate(), arena());
  read_templates();
  read_objects();
  read_connections();
}

// "Hips\0\1Model" in a binary file and "Model::Hips" in an ASCII one. A take of FBX 6 has its bare name.
std::string Document::object_name(const Record& object) const {
  const std::string_view stored = object.text(1);
  if (version() < 7000 && object.name == "AnimationStack") return decoded(stored);
  if (binary()) return decoded(stored.substr(0, stored.find(std::string_view("\0\1", 2))));
  const size_t separator = stored.find("::");
  return decoded(separator == std::string_view::npos ? stored : stored.substr(separator + 2));
}

void Document::read_templates() {
  for (const Record& definition : root()["Definitions"].children) {
    if (const Record& defaults = definition["PropertyTemplate"]) templates_.try_emplace(definition.text(0), defaults);
  }
}

void Document::read_objects() {
  const std::span<const Record> records = root()["Objects"].children;
  objects_.reserve(records.size());
  prefault(objects_.data(), records.size() * sizeof(Object));
  by_id_ = decltype(by_id_)(records.size());
  auto defaults = templates_.end();
  for (const Record& record : records) {
    if (objects_.empty() || objects_.back().type != record.name) defaults = templates_.find(record.name);
    objects_.push_back({&record, record.integer(0), record.name, record.text(2), object_name(record),
                        Properties(record, defaults == templates_.end() ? nullptr : &defaults->second)});
    // 0 stands for the scene's root, which is no object.
    if (objects_.back().id != 0) by_id_.add(objects_.back());
  }
}

// Counts each object's links first, so that its lists can be made at their full length.
void Document::read_connections() {
  struct Counts {
    uint32_t sources = 0, targets = 0;
  };
  struct Ends {
    const Object *source, *target;
  };
  const std::span<const Record> records = root()["Connections"].children;
  std::vector<Counts> counts(objects_.size());
  std::vector<Ends> ends;
  ends.reserve(records.size());
  for (const Record& record : records) {
    const Connection connection(record);
    const auto [source, target] = ends.emplace_back(Ends{with_id(connection.source), with_id(connection.target)});
    if (!source || !target) continue;
    ++counts[index_of(*source)].targets;
    ++counts[index_of(*target)].sources;
  }
  for (size_t i = 0; i < objects_.size(); ++i) {
    objects_[i].sources = arena().make<Link>(counts[i].sources);
    objects_[i].targets = arena().make<Link>(counts[i].targets);
  }
  for (size_t i = records.size(); i-- > 0;) {
    const auto [source, target] = ends[i];
    if (!source || !target) continue;
    const Connection connection(records[i]);
    const std::string_view from = connection.source_property, to = connection.target_property;
    source->targets[--counts[index_of(*source)].targets] = {target, from, to};
    target->sources[--counts[index_of(*target)].sources] = {source, from, to};
  }
}

std::string in_quotes(std::string_view name) { return '"' + printable(name) + '"'; }

}  // namespace posebake::fbx
