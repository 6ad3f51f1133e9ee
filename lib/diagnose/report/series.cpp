#include "diagnose/report/series.h"

namespace posebake::page {
namespace {

void put_number(std::string& out, uint64_t number) {
  for (; number >= 128; number >>= 7) out += static_cast<char>((number & 127) | 128);
  out += static_cast<char>(number);
}

uint64_t take_number(const std::string& bytes, size_t& at) {
  uint64_t number = 0;
  for (int shift = 0;; shift += 7) {
    const auto byte = static_cast<uint8_t>(bytes[at++]);
    number |= static_cast<uint64_t>(byte & 127) << shift;
    if (byte < 128) return number;
  }
}

void put_hits(std::string& out, uint64_t hits) {
  if (hits < 3) {
    out.append(hits, '\0');
    return;
  }
  out += '\1';
  put_number(out, hits);
}

}  // namespace

void Series::add(int64_t value) {
  const int64_t miss = value - last_ - slope_;
  slope_ = started_ ? value - last_ : 0;
  moves_ = moves_ || slope_ != 0;
  last_ = value;
  started_ = true;
  if (miss == 0) {
    ++hits_;
    return;
  }
  put_hits(bytes_, hits_);
  hits_ = 0;
  put_number(bytes_, miss < 0 ? -2 * miss : 2 * miss + 1);
}

std::string Series::bytes() const {
  std::string whole = bytes_;
  put_hits(whole, hits_);
  return whole;
}

std::vector<int64_t> Series::values() const {
  const std::string whole = bytes();
  std::vector<int64_t> values;
  int64_t last = 0, slope = 0;
  for (size_t at = 0; at < whole.size();) {
    const uint64_t code = take_number(whole, at);
    const auto half = static_cast<int64_t>(code / 2);
    slope += code % 2 == 0 ? -half : half;
    for (uint64_t repeats = code == 1 ? take_number(whole, at) : 1; repeats > 0; --repeats) {
      values.push_back(last += slope);
      if (values.size() == 1) slope = 0;
    }
  }
  return values;
}

}  // namespace posebake::page
