#pragma once

// Transcendental functions from + - * / and sqrt alone. The C library's differ between versions and processors in
// their last bits; these do not. They are accurate to a few units in the last place of a double.
namespace posebake::math {

constexpr double pi = 3.14159265358979323846;
constexpr double radians(double angle) { return angle * (pi / 180); }
constexpr double degrees(double angle) { return angle * (180 / pi); }

// As std::floor, which is a call on the oldest x86 processors that a build must run on.
constexpr double floor(double x) {
  if (!(x > -1e15 && x < 1e15)) return x;
  const auto whole = static_cast<double>(static_cast<long long>(x));
  return whole > x ? whole - 1 : whole;
}

struct SinCos {
  double sin;
  double cos;
};

// Angles are in degrees. Multiples of 90 give exact results.
SinCos sin_cos(double angle);
inline double sin(double angle) { return sin_cos(angle).sin; }
inline double cos(double angle) { return sin_cos(angle).cos; }
double atan2(double y, double x);

double exp(double x);
double log(double x);

// The same direction, in (-180, 180].
double normalize_wide_angle(double angle);
inline double normalize_angle(double angle) {
  return angle > -180 && angle <= 180 ? angle : normalize_wide_angle(angle);
}

}  // namespace posebake::math
