#include "fbx_binary.h"

#include <fmt/core.h>
#include <zlib.h>

#include <catch2/catch.hpp>

#include "formats/fbx/reader/records.h"
#include "support/files.h"

namespace posebake::test {
namespace {

template <class Number>
std::string bytes_of_number(Number number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

class BinaryEncoder {
 public:
  BinaryEncoder(const std::string& text, FbxBinary& out) : file_(text, "text.fbx"), out_(out) {
    put(std::string("Kaydara FBX Binary  \0\x1a\0", 23) + bytes_of_number(file_.version()));
    put_list(file_.root());
    put(std::string(16, 'f') + std::string(8, '\0') + bytes_of_number(file_.version()) + std::string(120, '\0'));
    put("\xf8\x5a\x8c\x6a\xde\xf5\xd9\x7e\xec\xe9\x0c\xe3\x75\x8f\x29\x0b");
  }

 private:
  void put(const std::string& bytes, bool is_number = false) {
    out_.bytes += bytes;
    out_.is_number.resize(out_.bytes.size(), is_number);
  }

  void put_list(const fbx::Record& parent) {
    for (const fbx::Record& record : parent.children) {
      const size_t start = out_.bytes.size();
      put(std::string(12, '\0') + static_cast<char>(record.name.size()) + std::string(record.name));
      const size_t values_start = out_.bytes.size();
      for (const fbx::Value& value : record.values) put_value(record, value);
      const size_t values_size = out_.bytes.size() - values_start;
      if (!record.children.empty()) put_list(record);
      out_.bytes.replace(start, 12,
                         bytes_of_number<uint32_t>(out_.bytes.size()) +
                             bytes_of_number<uint32_t>(record.values.size()) + bytes_of_number<uint32_t>(values_size));
    }
    put(std::string(13, '\0'));
  }

  void put_value(const fbx::Record& record, const fbx::Value& value) {
    using Kind = fbx::Value::Kind;
    if (value.is_number()) {
      put(value.kind() == Kind::integer ? "L" : "D");
      put(value.kind() == Kind::integer ? bytes_of_number(value.integer()) : bytes_of_number(value.real()), true);
    } else if (value.kind() == Kind::array) {
      put_array(record);
    } else if (record.name == "Key") {
      put("C" + std::string(value.text()));
    } else {
      std::string text(value.text());
      const size_t colons = text.find("::");
      if (colons != std::string::npos && record.name != "Take") {
        text = text.substr(colons + 2) + std::string("\0\1", 2) + text.substr(0, colons);
      }
      put("S" + bytes_of_number<uint32_t>(text.size()) + text);
    }
  }

  void put_array(const fbx::Record& record) {
    const bool floats_as_bits = record.name == "KeyAttrDataFloat";
    std::string plain;
    for (const double number : file_.numbers(record)) {
      plain += floats_as_bits ? bytes_of_number(static_cast<int32_t>(number)) : bytes_of_number(number);
    }
    std::string packed(compressBound(plain.size()), 0);
    uLongf size = packed.size();
    compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(plain.data()),
             plain.size());
    put((floats_as_bits ? "f" : "d") + bytes_of_number(record.array()->count) + bytes_of_number(1) +
        bytes_of_number<uint32_t>(size) + packed.substr(0, size));
  }

  fbx::File file_;
  FbxBinary& out_;
};

}  // namespace

FbxBinary::FbxBinary(const std::string& text) { const BinaryEncoder encoder(text, *this); }

std::string arm_text(int version) { return contents(source_path(fmt::format("tests/fuzz/seeds/arm_{}.fbx", version))); }

std::string with_replaced(std::string text, std::string_view from, std::string_view to) {
  const size_t at = text.find(from);
  INFO(from);
  REQUIRE(at != std::string::npos);
  return text.replace(at, from.size(), to);
}

}  // namespace posebake::test
