#include <fmt/core.h>
#include <zstd.h>

#include <cmath>
#include <random>

#include "engines/godot/files/binary_scene.h"
#include "engines/godot/files/game.h"

namespace posebake::godot {
namespace {

using Catch::Contains;

std::unique_ptr<const ResourceFile> resource_with(const std::string& lines) {
  return read_resource_file("a.tres", "[gd_resource type=\"Thing\" format=3]\n[resource]\n" + lines);
}

std::vector<std::string> plain_and_compressed() {
  constexpr uint32_t block_size = 200;
  const std::string plain = binary_scene(0);
  std::string table = words({2, block_size, static_cast<uint32_t>(plain.size())}), blocks;
  for (size_t start = 0; start <= plain.size(); start += block_size) {
    const std::string part = plain.substr(start, block_size);
    std::string block(ZSTD_compressBound(block_size), '\0');
    block.resize(ZSTD_compress(block.data(), block.size(), part.data(), part.size(), 3));
    table += words({static_cast<uint32_t>(block.size())});
    blocks += block;
  }
  return {binary_scene(4).insert(0, "RSRC"), table.insert(0, "RSCC") + blocks};
}

TEST_CASE("a text resource has every kind of value, each at its line") {
  const auto file = read_resource_file("a.tres",
                                       "\xEF\xBB\xBF[gd_resource type=\"Thing\" format=4]\r\n"
                                       R"x(
[ext_resource type="Script" uid="uid://b" path="res://a.gd" id="1_a"] ; a comment
[sub_resource type="Curve" id=7]
[resource]
text = "two
lines \"\u00e9\ud83d\ude00\t"
"quoted/na=me" = &"name"
numbers = Vector4(0.1, -2e3, inf_neg, 4,)
typed = Array[ExtResource("1_a")]([SubResource(7), null, true])
table = Dictionary[int, NodePath]({3: NodePath("A:b")})
bytes = [PackedByteArray("AQL/"), PackedByteArray(1, 2, 255)]
object = Object(BoneMap,"script":ExtResource("1_a"))
)x");
  const Properties& all = file->main->properties;
  CHECK(file->main->type == "Thing");
  CHECK(all.text("text") == "two\nlines \"\xC3\xA9\xF0\x9F\x98\x80\t");
  CHECK(all.text("quoted/na=me") == "name");
  const std::span<const double> numbers = all.find("numbers")->numbers();
  CHECK(std::vector(numbers.begin(), numbers.end()) == std::vector<double>{0.1F, -2000, -HUGE_VAL, 4});
  CHECK(all.find("numbers")->place().line == 9);
  CHECK(all.find("typed")->items()[0].resource().type == "Curve");
  CHECK(all.find("table")->at("3").text() == "A:b");
  for (const Variant& bytes : all.find("bytes")->items()) CHECK(bytes.bytes() == "\x01\x02\xFF");
  CHECK(all.find("object")->resource().properties.find("script")->link().path == "res://a.gd");
}

TEST_CASE("what is no Godot 4 file is refused with its cause") {
  CHECK_THROWS_WITH(read_resource_file("a", "[gd_scene load_steps=2 format=2]"),
                    Contains("Godot 3") && Contains("convert"));
  CHECK_THROWS_WITH(read_resource_file("a", std::string("RSRC\0\0\0\0\0\0\0\0\3\0\0\0\5\0\0\0\3\0\0\0", 24)),
                    Contains("Godot 3"));
  CHECK_THROWS_WITH(read_resource_file("a", "[gd_scene format=9]"), Contains("newer"));
  CHECK_THROWS_WITH(read_resource_file("a", "skeleton: a.glb"), Contains("not a Godot scene"));
  CHECK_THROWS_WITH(resource_with("a = Vector2(1, 2"), Contains("a.tres:3") && Contains("ends"));
  CHECK_THROWS_WITH(resource_with("a = 1\n<<<<<<< HEAD\na = 2\n"), Contains("a.tres:4") && Contains("merge conflict"));
  CHECK_THROWS_WITH(resource_with("a = SubResource(\"x\")"), Contains("no SubResource"));
  CHECK_THROWS_WITH(resource_with("a = " + std::string(100'000, '[')), Contains("limit of 200"));
  CHECK_THROWS_WITH(read_resource_file("a", std::string("RSCC\2\0\0\0\0\0\0\x40\0\0\0\x70", 16)), Contains("limit"));
}

TEST_CASE("a binary scene, plain or compressed, inherits and overrides as a text one does") {
  for (const std::string& bytes : plain_and_compressed()) {
    Game game;
    game.write("base.tscn", "[gd_scene format=3 uid=\"uid://bc\"]\n[node name=\"Base\" type=\"Node3D\"]");
    game.write("hero.scn", bytes);
    const PlacedNode& root =
        game.open("[ext_resource path=\"res://hero.scn\" id=1]\n[node name=\"A\" instance=ExtResource(1)]");
    CHECK(root.type == "Node3D");
    CHECK(root.find("Arm/Hand")->properties.number("speed", 0) == 7);
    const Properties& thing =
        game.tree->animation_tree("Arm/Hand/Tree").properties.find("speed")->resource().properties;
    CHECK(thing.find("at")->numbers(2)[1] == -2);
    CHECK(thing.text("Arm") == "Arm:hip");
  }
}

TEST_CASE("the engine's binary libraries hold the keys of its text one", "[shared]") {
  if (!test::have_shared()) return;
  const std::filesystem::path text = test::shared_path("engines/godot/cases/clips.tres");
  Project project(text, {}, {});
  const Variant& written = *project.file(text).main->properties.find("_data");
  for (const char* name : {"binary.res", "compressed.res"}) {
    const auto& [clip, value] = project.file(text.parent_path() / name).main->properties.find("_data")->entries()[0];
    const Keys got = read_animation(value.resource())->tracks.at(0).keys();
    const Keys want = read_animation(written.at(clip).resource())->tracks.at(0).keys();
    REQUIRE(got.size() == want.size());
    for (size_t i = 0; i < got.size(); ++i) CHECK(got[i].value[3] == about(want[i].value[3]));
  }
}

TEST_CASE("a cut or altered binary file loads or is refused") {
  std::mt19937 random(1);
  for (const std::string& whole : plain_and_compressed()) {
    for (size_t size = 4; size + 20 < whole.size(); size += 7)
      CHECK_THROWS_WITH(read_resource_file("a", whole.substr(0, size)), Contains("damaged"));
    int refused = 0;
    for (int i = 0; i < 300; ++i) {
      std::string bytes = whole;
      char& byte = bytes[random() % bytes.size()];
      byte = static_cast<char>(byte ^ (1 << random() % 8));
      try {
        read_resource_file("a", bytes);
      } catch (const Error&) {
        ++refused;
      }
    }
    CHECK(refused > 0);
  }
}

TEST_CASE("instances and inherited scenes take overrides, outermost last") {
  Game game;
  game.write("base.tscn", R"x([gd_scene format=3]
[node name="Base" type="Node3D"]
[node name="Tree" type="AnimationTree" parent="."]
unique_name_in_owner = true
a = 1
b = 1
c = 1)x");
  game.write("derived.tscn", R"x([gd_scene format=3]
[ext_resource path="base.tscn" id="1"]
[node name="Derived" instance=ExtResource("1")]
[node name="Tree" parent="." index="0"]
b = 2
c = 2)x");
  const PlacedNode& root = game.open(R"x([ext_resource path="res://derived.tscn" id="1"]
[node name="Level" type="Node"]
[node name="One" parent="." instance=ExtResource("1")]
[node name="Two" parent="." instance=ExtResource("1")]
[node name="Tree" parent="Two"]
c = 3)x");
  const Properties& two = game.tree->animation_tree("Two/Tree").properties;
  CHECK(std::vector{two.number("a", 0), two.number("b", 0), two.number("c", 0)} == std::vector<double>{1, 2, 3});
  CHECK_THAT(two.find("b")->place().to_string(), Contains("derived.tscn:5"));
  CHECK(root.find("Two/../One/%Tree")->properties.number("c", 0) == 2);
  CHECK_FALSE(root.find("%Tree"));
  CHECK_THROWS_WITH(game.tree->animation_tree(""), Contains("several") && Contains("#One/Tree"));
  CHECK_THROWS_WITH(game.tree->animation_tree("Two/Tre"), Contains("did you mean \"Two/Tree\""));
}

TEST_CASE("a uid finds a file that has moved, even if another has taken its place") {
  Game game;
  game.write("old.tscn", "[gd_scene format=3 uid=\"uid://other\"]\n[node name=\"A\" type=\"Wrong\"]");
  game.write("new.tscn", "[gd_scene format=3 uid=\"uid://moved\"]\n[node name=\"A\" type=\"Right\"]");
  for (const std::string path : {"res://old.tscn", "res://gone.tscn"}) {
    CHECK(game.open(fmt::format("[ext_resource uid=\"uid://moved\" path=\"{}\" id=1]\n"
                                "[node name=\"A\" instance=ExtResource(1)]",
                                path))
              .type == "Right");
  }
}

TEST_CASE("instances may not form a cycle or multiply without end") {
  Game game;
  const auto holding = [](const std::string& file, int count) {
    std::string scene = fmt::format("[ext_resource path=\"res://{}\" id=1]\n[node name=\"A\" type=\"Node\"]\n", file);
    while (count-- > 0) scene += fmt::format("[node name=\"N{}\" parent=\".\" instance=ExtResource(1)]\n", count);
    return scene;
  };
  CHECK_THROWS_WITH(game.open(holding("hero.tscn", 1)), Contains("instance of itself"));
  for (int level = 0; level < 9; ++level) {
    game.write(fmt::format("{}.tscn", level),
               "[gd_scene format=3]\n" + holding(fmt::format("{}.tscn", level + 1), level < 8 ? 20 : 0));
  }
  CHECK_THROWS_WITH(game.open(holding("0.tscn", 1)), Contains("limit of 100000 nodes"));
}

}  // namespace
}  // namespace posebake::godot
