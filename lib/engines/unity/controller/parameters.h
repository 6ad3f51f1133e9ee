#pragma once

#include <map>
#include <span>

#include "engines/common/document.h"
#include "engines/unity/files/asset_file.h"

namespace posebake::unity {

struct Parameter {
  enum class Kind { number, integer, boolean, trigger };

  std::string name;
  Place place;
  Kind kind;
  double fallback = 0;
  bool is_read = false;

  bool is_bool() const { return kind == Kind::boolean || kind == Kind::trigger; }
};

// One of a transition's, which must all hold.
struct Condition {
  enum class Mode { is_true, is_false, greater, less, equal, not_equal };

  int parameter;
  Mode mode;
  double threshold;

  bool holds_at(double value) const;
  bool operator==(const Condition&) const = default;
};

using Conditions = std::vector<Condition>;

// A controller's parameters, and the expressions that read them. One that is read and not declared becomes an input
// too, so that no other finding depends on what Unity does without it.
class Parameters {
 public:
  explicit Parameters(const Object& controller);

  const Parameter& operator[](int index) const { return all_[index]; }
  const std::vector<Parameter>& all() const { return all_; }

  // An item of `m_Conditions`.
  Condition condition(const Property& written);

  // For the parameter that a tree or a state names, where it needs a float.
  Value number(const Property& name);

  // Of something that is not honoured, and reads it.
  void note_read(const std::string& name);

  std::string text_of(const Conditions& conditions) const;
  bool has_trigger(const Conditions& conditions) const;

  // Whether one of these holds, whatever the values. False if that takes long to tell.
  bool cover_everything(std::span<const Conditions> choices) const;

  void declare(MapWriter& inputs) const;

  // `missing-parameter` and `unused-parameter`, once all has been read.
  Warnings faults() const;

 private:
  int read(const Property& name, Parameter::Kind kind_if_missing);
  void note_wrong_kind(const Property& name, const Parameter& parameter, std::string_view needed);
  std::string as_number(const Parameter& parameter) const;
  bool cover(const std::vector<Conditions>& choices, int& steps) const;

  std::vector<Parameter> all_;
  std::map<std::string, int> by_name_;
  std::vector<std::string> declared_;
  Warnings faults_;
};

}  // namespace posebake::unity
