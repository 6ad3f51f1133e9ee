#pragma once

#include "engines/godot/tree/advance_expressions.h"
#include "engines/godot/tree/library.h"

namespace posebake::godot {

// Writes an AnimationTree's resources as a graph's nodes, and its parameters as inputs. A node is named by its path
// among the parameters, such as "move/walk".
class TreeWriter {
 public:
  TreeWriter(Project& project, const PlacedNode& tree, Library& library, AdvanceExpressions& expressions);

  Value root;
  MapWriter inputs;
  Warnings warnings;

 private:
  // A node in one of its uses.
  struct Use {
    const Resource& resource;
    std::string name;
    std::string prefix;  // of its parameters
    MapWriter out;

    const Properties& properties() const { return resource.properties; }
    void copy_number(const char* key, const char* property);
    void copy_flag(const char* key, const char* property);
  };

  // A BlendTree's nodes, and what is connected to each one's ports.
  struct Board {
    std::string prefix;
    std::map<std::string, const Variant*> nodes;
    std::map<std::pair<std::string, int>, std::string> sources;
    std::set<std::string> written;
  };

  // What a grouped machine takes from the one that it is a state of.
  struct Loan {
    std::string travel;  // the outermost machine's request
    std::string prefix;  // among that one's options
    const Resource* entry = nullptr;
    const Resource* exit = nullptr;
    std::string conditions;  // the parent's prefix
  };

  Value node(const Variant& written, const std::string& path, Board* board = nullptr, const Loan* loan = nullptr);
  Value nothing(const std::string& name, const Place& place) const;
  void warn(Diagnostic warning);

  Value blend_tree(const Use& use);
  Value port(Board* board, const std::string& path, int index, const Place& place);
  void write_ports(Use& use, Board* board, int count);
  Value animation(Use& use);
  void write_one_shot(Use& use);
  int write_transition(Use& use);
  void write_space(Use& use, bool is_flat);
  Value curve(const Resource& owner, const char* property);

  // These declare an input, and return it as an expression reads it.
  std::string parameter(const std::string& name, const char* type, const Place& place, double otherwise = 0);
  std::string request(const std::string& name, const std::vector<std::string>& options, const Place& place);
  const Variant* saved(const std::string& name) const;
  void declare_members();

  // These are in machines.cpp.
  void write_machine(Use& use, const Loan* loan);
  void list_destinations(const Resource& machine, const std::string& prefix, std::vector<std::string>& out, int depth);
  MapWriter terms(const Resource& transition, const std::string& prefix, bool is_entry);
  std::string rule(const Resource& transition, const std::string& prefix, MapWriter& out);

  Project& project_;
  const PlacedNode& tree_;
  Library& library_;
  AdvanceExpressions& expressions_;
  std::set<std::string> declared_;
  std::set<std::string> warned_;
  bool is_connected_ = true;  // the node at hand leads to the output
  int depth_ = 0;
  int nodes_ = 0;
};

// The NAME of each property GROUP/NAME/node.
std::vector<std::pair<std::string, const Variant*>> inner_nodes(const Resource& resource, std::string_view group);

}  // namespace posebake::godot
