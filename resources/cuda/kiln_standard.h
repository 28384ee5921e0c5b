// The parts of C++'s library that kernels use. They are always declared, since any header may bring them in.
#pragma clang system_header

namespace std {

using ::abs, ::fma, ::fmaf, ::frexp, ::ldexp, ::modf, ::lround, ::lrint, ::llround, ::labs, ::llabs;
using ::isnan, ::isinf, ::isfinite, ::isnormal, ::signbit, ::printf, ::memcpy, ::memset;
using ::int8_t, ::uint8_t, ::int16_t, ::uint16_t, ::int32_t, ::uint32_t, ::int64_t, ::uint64_t;
using ::size_t, ::ptrdiff_t, ::intptr_t, ::uintptr_t, ::int_fast32_t, ::uint_fast32_t;
typedef decltype(nullptr) nullptr_t;

// <type_traits>

template <class T, T number>
struct integral_constant {
  static constexpr T value = number;
  using value_type = T;
  constexpr operator T() const { return number; }
};
template <bool holds>
using bool_constant = integral_constant<bool, holds>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;

#define __QUESTION(name)                                        \
  template <class T>                                            \
  struct name : bool_constant<__##name(T)> {};                  \
  template <class T>                                            \
  constexpr bool name##_v = __##name(T);
#define __CHANGE(name, changed) \
  template <class T>            \
  struct name {                 \
    using type = changed(T);    \
  };                            \
  template <class T>            \
  using name##_t = changed(T);
// clang-format off
__QUESTION(is_integral) __QUESTION(is_floating_point) __QUESTION(is_arithmetic) __QUESTION(is_signed)
__QUESTION(is_unsigned) __QUESTION(is_pointer) __QUESTION(is_const) __QUESTION(is_enum) __QUESTION(is_trivially_copyable)
__CHANGE(remove_const, __remove_const) __CHANGE(remove_cv, __remove_cv) __CHANGE(remove_reference, __remove_reference_t)
__CHANGE(remove_pointer, __remove_pointer) __CHANGE(decay, __decay) __CHANGE(make_unsigned, __make_unsigned)
__CHANGE(make_signed, __make_signed)

template <class A, class B> struct is_same : bool_constant<__is_same(A, B)> {};
template <class A, class B> constexpr bool is_same_v = __is_same(A, B);
template <bool, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };
template <bool holds, class T = void> using enable_if_t = typename enable_if<holds, T>::type;
template <bool, class A, class B> struct conditional { using type = B; };
template <class A, class B> struct conditional<true, A, B> { using type = A; };
template <bool holds, class A, class B> using conditional_t = typename conditional<holds, A, B>::type;
// clang-format on

// <limits>

template <class T>
struct numeric_limits {
  static constexpr bool is_signed = __is_signed(T), is_integer = true, has_infinity = false;
  static constexpr int digits = 8 * sizeof(T) - is_signed;
  static constexpr T max() { return T(~0ULL >> (64 - digits)); }
  static constexpr T min() { return is_signed ? -max() - 1 : 0; }
  static constexpr T lowest() { return min(); }
  static constexpr T epsilon() { return 0; }
  static constexpr T infinity() { return 0; }
};

#define __REAL_LIMITS(T, prefix)                                                      \
  template <>                                                                         \
  struct numeric_limits<T> {                                                          \
    static constexpr bool is_signed = true, is_integer = false, has_infinity = true; \
    static constexpr int digits = prefix##_MANT_DIG__;                                \
    static constexpr T max() { return prefix##_MAX__; }                               \
    static constexpr T min() { return prefix##_MIN__; }                               \
    static constexpr T lowest() { return -max(); }                                    \
    static constexpr T epsilon() { return prefix##_EPSILON__; }                       \
    static constexpr T denorm_min() { return prefix##_DENORM_MIN__; }                 \
    static constexpr T infinity() { return INFINITY; }                                \
    static constexpr T quiet_NaN() { return NAN; }                                    \
  };
__REAL_LIMITS(float, __FLT)
__REAL_LIMITS(double, __DBL)

// <initializer_list>

template <class T>
struct initializer_list {
  constexpr const T* begin() const { return first_; }
  constexpr const T* end() const { return first_ + count_; }
  constexpr size_t size() const { return count_; }

private:
  const T* first_;
  size_t count_;
};

// <algorithm> and <utility>. The empty packs let a template of the user's with the same name come first.

template <class T, class... None>
constexpr T min(T a, T b, None...) {
  return b < a ? b : a;
}

template <class T, class... None>
constexpr T max(T a, T b, None...) {
  return a < b ? b : a;
}

template <class T, class... None>
constexpr T* min_element(T* first, T* end, None...) {
  T* least = first;
  for (; first != end; ++first) least = *first < *least ? first : least;
  return least;
}

template <class T, class... None>
constexpr T* max_element(T* first, T* end, None...) {
  T* most = first;
  for (; first != end; ++first) most = *most < *first ? first : most;
  return most;
}

template <class T>
constexpr T min(initializer_list<T> values) {
  return *std::min_element(values.begin(), values.end());
}

template <class T>
constexpr T max(initializer_list<T> values) {
  return *std::max_element(values.begin(), values.end());
}

template <class T, class Value, class... None>
constexpr void fill(T* first, T* end, const Value& value, None...) {
  for (; first != end; ++first) *first = value;
}

template <class From, class To, class... None>
constexpr To* copy(From* first, From* end, To* to, None...) {
  for (; first != end; ++first) *to++ = *first;
  return to;
}

template <class T, class... None>
constexpr T clamp(T value, T least, T most, None...) {
  if (value < least) return least;
  return most < value ? most : value;
}

template <class T, class... None>
constexpr void swap(T& a, T& b, None...) {
  const T held = a;
  a = b;
  b = held;
}

template <class T>
constexpr remove_reference_t<T>&& move(T&& value) {
  return static_cast<remove_reference_t<T>&&>(value);
}

template <class T>
constexpr T&& forward(remove_reference_t<T>& value) {
  return static_cast<T&&>(value);
}

}  // namespace std
