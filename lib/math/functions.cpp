#include "math/functions.h"

#include <array>
#include <cmath>
#include <limits>

#include "math/series.h"

namespace posebake::math {
namespace {

// ln 2 in two parts; the first has enough trailing zeros that whole multiples of it are exact.
constexpr double ln2_high = 0x1.62e42feep-1;
constexpr double ln2_low = 0x1.a39ef35793c76p-33;

template <size_t count>
double polynomial(const std::array<double, count>& terms, double x) {
  double sum = terms[count - 1];
  for (size_t i = count - 1; i-- > 0;) sum = sum * x + terms[i];
  return sum;
}

// For a slope in [0, 1]. Halving the angle twice makes the series converge in a dozen terms.
double atan_of_slope(double slope) {
  if (slope == 1) return 45;
  for (int halving = 0; halving < 2; ++halving) slope /= 1 + std::sqrt(1 + slope * slope);
  return degrees(4 * slope * polynomial(inverse_odds, -slope * slope));
}

}  // namespace

double normalize_wide_angle(double angle) {
  if (std::abs(angle) >= 540) angle = std::fmod(angle, 360);  // exact by definition, but slow
  if (angle > 180) return angle - 360;
  return angle <= -180 ? angle + 360 : angle + 0.0;
}

SinCos sin_cos(double angle) {
  angle = normalize_angle(angle);
  const double quarter = std::floor(angle / 90 + 0.5);
  const double x = radians(angle - 90 * quarter);
  const double s = x * polynomial(sine_terms, -x * x);
  const double c = polynomial(cosine_terms, -x * x);
  if (quarter == 0) return {s, c};
  if (quarter == 1) return {c, 0 - s};
  if (quarter == -1) return {-c, s};
  return {0 - s, -c};
}

double atan2(double y, double x) {
  const double rise = std::abs(y), run = std::abs(x);
  if (rise == 0 && run == 0) return 0;
  double angle = rise <= run ? atan_of_slope(rise / run) : 90 - atan_of_slope(run / rise);
  if (x < 0) angle = 180 - angle;
  return y < 0 ? -angle : angle;
}

double exp(double x) {
  static constexpr auto terms = inverse_factorials<14>(0, 1);
  if (std::isnan(x)) return x;
  if (x < -700) return 0;
  if (x > 709) return std::numeric_limits<double>::infinity();
  const double doublings = std::floor(x / (ln2_high + ln2_low) + 0.5);
  const double rest = x - doublings * ln2_high - doublings * ln2_low;
  return std::ldexp(polynomial(terms, rest), static_cast<int>(doublings));
}

double log(double x) {
  if (x == 0) return -std::numeric_limits<double>::infinity();
  if (!(x > 0)) return std::numeric_limits<double>::quiet_NaN();
  if (std::isinf(x)) return x;
  int exponent = 0;
  double mantissa = std::frexp(x, &exponent);
  if (mantissa * mantissa < 0.5) {
    mantissa *= 2;
    --exponent;
  }
  const double z = (mantissa - 1) / (mantissa + 1);
  return exponent * ln2_high + (exponent * ln2_low + 2 * z * polynomial(inverse_odds, z * z));
}

}  // namespace posebake::math
