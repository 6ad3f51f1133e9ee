#include "engines/unity/files/asset_file.h"

#include <catch2/catch.hpp>
#include <cmath>
#include <random>

namespace posebake::unity::test {
namespace {

using Catch::Contains;

const std::string sample_asset = R"(%YAML 1.1
%TAG !u! tag:unity3d.com,2011:
--- !u!1102 &-9000822309328217136
AnimatorState:
  m_Name: Walk #2
  m_Tag: 
  m_Motion: {fileID: 7400000, guid: 0123E567000000000000000000000000,
    type: 2}
  m_Path: Armature/Left Arm/Left
    Hand
  m_Quoted: 'it''s: a

    line

'
  m_Escaped: "\u8D70\xE9\uD83D\uDE00 a\
    \ \"b\""
  m_Transitions:
  - {fileID: 3}
  - serializedVersion: 1
    m_Inner:
    - - 1
      - -Infinity
    m_Empty: []
  m_Map:
    data:
      first: 1
    data:
      first: 2
--- !u!4 &5 stripped
Transform:
  m_Father: {instanceID: 0}
)";

}  // namespace

TEST_CASE("an asset's objects are read with Unity's quirks, and with their lines") {
  std::string text = sample_asset;
  if (GENERATE(false, true)) {
    for (size_t at = 0; (at = text.find('\n', at)) != std::string::npos; at += 2) text.insert(at, "\r");
    text.insert(0, "\xEF\xBB\xBF");
  }
  const AssetFile file("a.controller", text);
  REQUIRE(file.objects().size() == 2);
  const Object& state = *file.find(-9000822309328217136);
  CHECK(state.class_id == 1102);
  CHECK(state.type() == "AnimatorState");
  CHECK(state.name() == "Walk #2");
  CHECK(state["m_Tag"].text().empty());
  CHECK(state["m_Motion"].reference() == Reference{7400000, "0123e567000000000000000000000000"});
  CHECK(state["m_Path"].text() == "Armature/Left Arm/Left Hand");
  CHECK(state["m_Quoted"].text() == "it's: a\nline\n");
  CHECK(state["m_Escaped"].text() == "走é😀 a \"b\"");
  const Property second = state["m_Transitions"].items().at(1);
  CHECK(second.place().line == 20);
  CHECK(second["m_Inner"].items().at(0).items().at(1).number_or_infinity() == -HUGE_VAL);
  CHECK(second["m_Empty"].items().empty());
  CHECK(state["m_Map"].items().at(1)["first"].integer() == 2);
  CHECK(state["m_Newer"]["x"].number(7) == 7);
  CHECK(state["m_Newer"].place().line == 4);
  CHECK(file.first_of_class(4)->stripped);
  CHECK((*file.find(5))["m_Father"].reference().is_null());
  CHECK(file.find(6) == nullptr);
  CHECK_THROWS_WITH(state["m_Name"].number(), Contains("a.controller:5:") && Contains("not a number"));
  CHECK_THROWS_WITH(state["m_Name"].reference(), Contains("expected a map"));
}

TEST_CASE("a binary or damaged asset is refused with its cause") {
  const auto refusal = [](const std::string& text) {
    try {
      const AssetFile file("a.anim", text);
    } catch (const Error& error) {
      return std::string(error.what());
    }
    return std::string("it was read");
  };
  const std::string head = "--- !u!74 &1\nAnimationClip:\n";
  CHECK_THAT(refusal(std::string(11, '\0') + '\x16' + std::string(40, '\0')), Contains("Force Text"));
  CHECK_THAT(refusal("version https://git-lfs.github.com/spec/v1\n"), Contains("git lfs pull"));
  CHECK_THAT(refusal(head + "<<<<<<< HEAD\n  a: 1\n"), Contains("a.anim:3") && Contains("merge conflict"));
  CHECK_THAT(refusal(head + head), Contains("id of the one on line 2"));
  CHECK_THAT(refusal(head + "  a: {fileID: 1, gu"), Contains("a.anim:3"));
  CHECK_THAT(refusal(head + "  a: 'b\n  c: 1\n"), Contains("a.anim:3") && Contains("never closed"));
  CHECK_THAT(refusal(head + "  a: 1\n    b: 2\n"), Contains("a.anim:4") && Contains("indented"));
  CHECK_THAT(refusal(head + "  a: " + std::string(100'000, '[')), Contains("limit of 200"));
  CHECK_THAT(refusal("--- 74\n"), Contains("header"));
}

TEST_CASE("an asset with any bytes changed is read or refused") {
  std::mt19937 dice(1);
  int refused = 0;
  const auto read_all = [](const auto& self, const Property& property) -> void {
    try {
      property.text();
    } catch (const Error&) {
      for (const Property& item : property.items()) self(self, item);
    }
  };
  for (int round = 0; round < 300; ++round) {
    std::string text = sample_asset.substr(0, sample_asset.size() - dice() % 100);
    for (int i = 0; i < 2; ++i) text[dice() % text.size()] = "\n -:{}[],'\"\\"[dice() % 12];
    try {
      const AssetFile file("a", text);
      read_all(read_all, file.settings());
    } catch (const Error& error) {
      refused += error.diagnostic().place.line > 0;
    }
  }
  CHECK(refused > 30);
  CHECK(refused < 300);
}

}  // namespace posebake::unity::test
