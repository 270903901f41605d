#pragma once

// Elementary functions with the same bits on every machine. The C library's last bits depend on its
// version and on the processor; these use only integer and correctly rounded IEEE 754 operations.
// Zeros, infinities and NaNs give the results that C specifies, except in pow.
namespace animate::exact {

// Within 1 ulp for every finite argument.
double sin(double radians);
double cos(double radians);
double tan(double radians);

// Within 2 ulp.
double atan2(double y, double x);
double acos(double cosine);

// Within 1 ulp.
double log2(double x);
double cbrt(double x);

// Within 1 ulp. Returns NaN for a negative `base`, unless `exponent` is 0.
double pow(double base, double exponent);

}  // namespace animate::exact
