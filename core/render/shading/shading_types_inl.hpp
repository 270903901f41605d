// Binds the types and built-in functions of the shading code to SIMD vectors. Every function is
// built from correctly rounded operations, so all targets give the same bits.
#if defined(ANIMATE_SHADING_TYPES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMATE_SHADING_TYPES_INL
#undef ANIMATE_SHADING_TYPES_INL
#else
#define ANIMATE_SHADING_TYPES_INL
#endif

#include "core/render/lane_records_inl.hpp"
#include "core/render/uniforms.hpp"

// Inlines every call, so that shading values stay in registers. That takes too long to compile for
// the targets that are not meant to be fast.
#undef ANIMATE_FLATTEN
#if HWY_TARGET == HWY_EMU128 || defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define ANIMATE_FLATTEN
#else
#define ANIMATE_FLATTEN [[gnu::flatten]]
#endif

HWY_BEFORE_NAMESPACE();
namespace animate::HWY_NAMESPACE::shading {

// Shading is a long chain of dependent operations, so a value has two independent vectors, which
// fill each other's latency. On 128-bit targets that would add more compile time than it is worth.
inline constexpr size_t part_count = lane_count > 4 ? 2 : 1;
template <class Vector>
using Parts = std::array<Vector, part_count>;

// The array of function(0), function(1) and so on.
template <class Function>
HWY_INLINE auto map_parts(const Function& function) {
  return [&]<size_t... Index>(std::index_sequence<Index...>) HWY_ATTR
      __attribute__((always_inline)) {
        return std::array<decltype(function(0)), part_count>{function(Index)...};
      }(std::make_index_sequence<part_count>());
}
#undef ANIMATE_MAP_PARTS
#define ANIMATE_MAP_PARTS(...) \
  map_parts([&](size_t part) HWY_ATTR __attribute__((always_inline)) { return __VA_ARGS__; })

// Uniform values convert implicitly, as in GLSL, where the two kinds are one type.
struct Float {
  Parts<SimdFloat> parts;

  HWY_INLINE Float() : Float(0.F) {}
  HWY_INLINE Float(float value) : Float(splat(value)) {}
  HWY_INLINE Float(SimdFloat values) : parts(ANIMATE_MAP_PARTS((void(part), values))) {}
  HWY_INLINE Float(const Parts<SimdFloat>& values) : parts(values) {}
  HWY_INLINE SimdFloat operator[](size_t part) const { return parts[part]; }
};

using Mask = Parts<SimdMask>;

// clang-format off
HWY_INLINE Float operator-(Float a) { return ANIMATE_MAP_PARTS(hn::Neg(a[part])); }
HWY_INLINE Float operator+(Float a, Float b) { return ANIMATE_MAP_PARTS(hn::Add(a[part], b[part])); }
HWY_INLINE Float operator-(Float a, Float b) { return ANIMATE_MAP_PARTS(hn::Sub(a[part], b[part])); }
HWY_INLINE Float operator*(Float a, Float b) { return ANIMATE_MAP_PARTS(hn::Mul(a[part], b[part])); }
HWY_INLINE Float operator/(Float a, Float b) { return ANIMATE_MAP_PARTS(hn::Div(a[part], b[part])); }
HWY_INLINE Mask operator<(Float a, Float b) { return ANIMATE_MAP_PARTS(hn::Lt(a[part], b[part])); }
HWY_INLINE Float select(const Mask& mask, Float a, Float b) { return ANIMATE_MAP_PARTS(hn::IfThenElse(mask[part], a[part], b[part])); }
// Both return `b` if an argument is NaN, as x86's instructions do.
#if HWY_ARCH_X86 && HWY_TARGET != HWY_EMU128
HWY_INLINE Float min(Float a, Float b) { return ANIMATE_MAP_PARTS(hn::Min(a[part], b[part])); }
HWY_INLINE Float max(Float a, Float b) { return ANIMATE_MAP_PARTS(hn::Max(a[part], b[part])); }
#else
HWY_INLINE Float min(Float a, Float b) { return select(a < b, a, b); }
HWY_INLINE Float max(Float a, Float b) { return select(b < a, a, b); }
#endif
HWY_INLINE Float abs(Float a) { return ANIMATE_MAP_PARTS(hn::Abs(a[part])); }
HWY_INLINE Float floor(Float a) { return ANIMATE_MAP_PARTS(hn::Floor(a[part])); }
HWY_INLINE Float sqrt(Float a) { return ANIMATE_MAP_PARTS(hn::Sqrt(a[part])); }
HWY_INLINE Float copysign(Float a, Float sign) { return ANIMATE_MAP_PARTS(hn::CopySign(a[part], sign[part])); }
HWY_INLINE Float inversesqrt(Float a) { return 1.0F / sqrt(a); }
HWY_INLINE Float clamp(Float a, Float low, Float high) { return min(max(a, low), high); }
HWY_INLINE Float mix(Float a, Float b, Float t) { return a * (1.0F - t) + b * t; }
HWY_INLINE Float step(Float edge, Float a) { return ANIMATE_MAP_PARTS(hn::IfThenZeroElse(hn::Lt(a[part], edge[part]), splat(1))); }
// clang-format on

HWY_INLINE bool any(const Mask& mask) {
  SimdMask combined = mask[0];
  for (size_t part = 1; part < part_count; ++part) combined = hn::Or(combined, mask[part]);
  return !hn::AllFalse(float_tag, combined);
}

HWY_INLINE bool any_positive(Float a) {
  return any(0.0F < a);
}

// Horner's rule. The coefficients start at the highest degree.
template <size_t Count>
HWY_INLINE Float evaluate_polynomial(Float x, const float (&coefficients)[Count]) {
  Float sum = coefficients[0];
  for (size_t i = 1; i < Count; ++i) sum = sum * x + coefficients[i];
  return sum;
}

// A minimax polynomial, with a relative error below 3e-6.
HWY_INLINE Float exp2(Float x) {
  x = clamp(x, -126.0F, 127.0F);
  const Float biased = x + (rounding_bias + 127);
  const Float power = ANIMATE_MAP_PARTS(
      hn::BitCast(float_tag, hn::ShiftLeft<23>(hn::BitCast(int_tag, biased[part]))));
  return power * evaluate_polynomial(x - (biased - (rounding_bias + 127)),
                                     {0.009582866F, 0.05590646F, 0.24024099F, 0.6931242F, 1.F});
}

// A minimax polynomial, with a relative error below 3e-5. `x` must be positive and normal.
HWY_INLINE Float log2(Float x) {
  const auto sqrt_half_bits = hn::Set(int_tag, 0x3F3504F3);
  const auto bits = ANIMATE_MAP_PARTS(hn::BitCast(int_tag, x[part]));
  const auto exponent = ANIMATE_MAP_PARTS(hn::ShiftRight<23>(bits[part] - sqrt_half_bits));
  const Float mantissa =
      ANIMATE_MAP_PARTS(hn::BitCast(float_tag, bits[part] - hn::ShiftLeft<23>(exponent[part])));
  const Float s = (mantissa - 1.0F) / (mantissa + 1.0F);
  return Float(ANIMATE_MAP_PARTS(hn::ConvertTo(float_tag, exponent[part]))) +
         s * evaluate_polynomial(s * s, {0.97913146F, 2.885326F});
}

HWY_INLINE Float exp(Float x) {
  return exp2(x * std::numbers::log2e_v<float>);
}

HWY_INLINE Float pow(Float base, Float exponent) {
  return exp2(log2(base) * exponent);
}

// Most of a highlight's lobe is negligible. As ln(x) <= x - 1, only results below 1e-6 become 0.
HWY_INLINE Float pow_or_underflow(Float base, float exponent) {
  const Mask is_significant = -14.0F < (base - 1.0F) * exponent;
  return any(is_significant) ? select(is_significant, pow(base, exponent), 0.0F) : 0.0F;
}

// The series below are Taylor's, on reduced ranges; their errors are below 2e-6.

HWY_INLINE Float cos(Float radians) {
  const Float turns = radians * (0.5F * std::numbers::inv_pi_v<float>);
  const Float x = (0.25F - abs(turns - floor(turns + 0.5F))) * (2 * std::numbers::pi_v<float>);
  return x * evaluate_polynomial(
                 x * x, {-1 / 39916800.F, 1 / 362880.F, -1 / 5040.F, 1 / 120.F, -1 / 6.F, 1.F});
}

HWY_INLINE Float atan(Float y, Float x) {
  constexpr float quarter_turn = std::numbers::pi_v<float> / 2;
  const Float ratio = min(abs(x), abs(y)) / max(max(abs(x), abs(y)), 1e-30F);
  const Float t = ratio / (1.0F + sqrt(1.0F + ratio * ratio));  // the tangent of half the angle
  Float angle =
      2.0F * t *
      evaluate_polynomial(t * t, {1 / 13.F, -1 / 11.F, 1 / 9.F, -1 / 7.F, 1 / 5.F, -1 / 3.F, 1.F});
  angle = mix(quarter_turn - angle, angle, step(abs(y), abs(x)));
  angle = mix(2 * quarter_turn - angle, angle, step(0.0F, x));
  return copysign(angle, y);
}

struct Vec2 {
  Float x, y;
};

struct Vec4;

struct Vec3 {
  Float x, y, z;

  HWY_INLINE Vec3() = default;
  HWY_INLINE Vec3(Float first, Float second, Float third) : x(first), y(second), z(third) {}
  HWY_INLINE explicit Vec3(Float all) : Vec3(all, all, all) {}
  HWY_INLINE explicit Vec3(const vec3& v) : Vec3(v.x, v.y, v.z) {}
  HWY_INLINE explicit Vec3(const vec4& v) : Vec3(v.x, v.y, v.z) {}
  explicit Vec3(const Vec4& v);
};

struct Vec4 {
  Float x, y, z, w;

  HWY_INLINE Vec4() = default;
  HWY_INLINE Vec4(Float first, Float second, Float third, Float fourth)
      : x(first), y(second), z(third), w(fourth) {}
  HWY_INLINE Vec4(const Vec3& v, Float fourth) : Vec4(v.x, v.y, v.z, fourth) {}
  HWY_INLINE explicit Vec4(Float all) : Vec4(all, all, all, all) {}
  HWY_INLINE explicit Vec4(const vec4& v) : Vec4(v.x, v.y, v.z, v.w) {}
};

// clang-format off
HWY_INLINE Vec3::Vec3(const Vec4& v) : Vec3(v.x, v.y, v.z) {}
HWY_INLINE Vec2 operator+(const Vec2& a, const Vec2& b) { return {a.x + b.x, a.y + b.y}; }
HWY_INLINE Vec2 operator-(const Vec2& a, const Vec2& b) { return {a.x - b.x, a.y - b.y}; }
HWY_INLINE Vec2 operator*(const Vec2& a, Float b) { return {a.x * b, a.y * b}; }
HWY_INLINE Vec3 operator-(const Vec3& a) { return {-a.x, -a.y, -a.z}; }
HWY_INLINE Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Vec3 operator*(const Vec3& a, const Vec3& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
HWY_INLINE Vec3 operator/(const Vec3& a, const Vec3& b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }
HWY_INLINE Vec3 operator*(const Vec3& a, Float b) { return a * Vec3(b); }
HWY_INLINE Vec3 min(const Vec3& a, const Vec3& b) { return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)}; }
HWY_INLINE Vec3 max(const Vec3& a, const Vec3& b) { return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)}; }
HWY_INLINE Vec3 step(const Vec3& a, const Vec3& b) { return {step(a.x, b.x), step(a.y, b.y), step(a.z, b.z)}; }
HWY_INLINE Vec3 abs(const Vec3& a) { return {abs(a.x), abs(a.y), abs(a.z)}; }
HWY_INLINE Vec3 sqrt(const Vec3& a) { return {sqrt(a.x), sqrt(a.y), sqrt(a.z)}; }
HWY_INLINE Vec3 exp2(const Vec3& a) { return {exp2(a.x), exp2(a.y), exp2(a.z)}; }
HWY_INLINE Vec3 mix(const Vec3& a, const Vec3& b, Float t) { return a * (1.0F - t) + b * t; }
HWY_INLINE Float dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HWY_INLINE Float length(const Vec3& a) { return sqrt(dot(a, a)); }
HWY_INLINE Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
HWY_INLINE Vec4 operator+(const Vec4& a, const Vec4& b) { return {Vec3(a) + Vec3(b), a.w + b.w}; }
HWY_INLINE Vec4 operator-(const Vec4& a, const Vec4& b) { return {Vec3(a) - Vec3(b), a.w - b.w}; }
HWY_INLINE Vec4 operator*(const Vec4& a, const Vec4& b) { return {Vec3(a) * Vec3(b), a.w * b.w}; }
HWY_INLINE Vec4 operator*(const Vec4& a, Float b) { return a * Vec4(b); }
HWY_INLINE Float dot(const Vec4& a, const Vec4& b) { return dot(Vec3(a), Vec3(b)) + a.w * b.w; }
// clang-format on

HWY_INLINE Vec4 operator*(const mat4& matrix, const Vec4& v) {
  const mat4 rows = glm::transpose(matrix);
  return {dot(Vec4(rows[0]), v), dot(Vec4(rows[1]), v), dot(Vec4(rows[2]), v),
          dot(Vec4(rows[3]), v)};
}

HWY_INLINE SimdFloat4 get_part(const Vec4& v, size_t part) {
  return {v.x[part], v.y[part], v.z[part], v.w[part]};
}

HWY_INLINE Vec4 combine_parts(const Parts<SimdFloat4>& v) {
  return {ANIMATE_MAP_PARTS(v[part][0]), ANIMATE_MAP_PARTS(v[part][1]),
          ANIMATE_MAP_PARTS(v[part][2]), ANIMATE_MAP_PARTS(v[part][3])};
}

// From one Rgba8 per lane to [0, 255].
HWY_INLINE Float unpack_byte(const Parts<SimdInt>& packed, int channel) {
  return ANIMATE_MAP_PARTS(hn::ConvertTo(
      float_tag, hn::ShiftRightSame(packed[part], 8 * channel) & hn::Set(int_tag, 255)));
}

HWY_INLINE Vec4 unpack_bytes(const Parts<SimdInt>& packed) {
  return {unpack_byte(packed, 0), unpack_byte(packed, 1), unpack_byte(packed, 2),
          unpack_byte(packed, 3)};
}

// From [0, 1], to which it clamps.
HWY_INLINE Parts<SimdInt> pack_unorm8(const Vec4& color) {
  const auto round = [](Float value)
                         HWY_ATTR { return clamp(value, 0.0F, 1.0F) * 255.0F + rounding_bias; };
  const Vec4 biased(round(color.x), round(color.y), round(color.z), round(color.w));
  // The masks and shifts remove the bias.
  const auto get_bits = [](SimdFloat value) HWY_ATTR { return hn::BitCast(int_tag, value); };
  return ANIMATE_MAP_PARTS((get_bits(biased.x[part]) & hn::Set(int_tag, 255)) |
                           hn::ShiftLeft<8>(get_bits(biased.y[part]) & hn::Set(int_tag, 255)) |
                           hn::ShiftLeft<16>(get_bits(biased.z[part])) |
                           hn::ShiftLeft<24>(get_bits(biased.w[part])));
}

}  // namespace animate::HWY_NAMESPACE::shading
HWY_AFTER_NAMESPACE();

#endif
