// The vectors of the instructions that this is compiled for, and how each dtype is read into them.
// Nothing here has linkage, or the linker could give an AVX2 machine the AVX-512 copy.
#pragma once

#include <immintrin.h>

#include <cstdint>
#include <cstring>

namespace {

#ifdef __AVX512F__
#define VECTOR(name) _mm512_##name
constexpr int kVectorBytes = 64, kRegisters = 32;
using HalfVector = __m256i;
#else
#define VECTOR(name) _mm256_##name
constexpr int kVectorBytes = 32, kRegisters = 16;
using HalfVector = __m128i;
#endif

typedef float Floats __attribute__((vector_size(kVectorBytes)));
typedef uint32_t Words __attribute__((vector_size(kVectorBytes)));
typedef float FourFloats __attribute__((vector_size(16)));
typedef uint32_t FourWords __attribute__((vector_size(16)));

template <class T>
inline T load(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

// The total of each of four vectors. All four are added up in the same order.
inline FourFloats totals(const Floats (&v)[4]) {
  const Floats low = VECTOR(unpacklo_ps)(v[0], v[1]) + VECTOR(unpackhi_ps)(v[0], v[1]);
  const Floats high = VECTOR(unpacklo_ps)(v[2], v[3]) + VECTOR(unpackhi_ps)(v[2], v[3]);
  const Floats fours = VECTOR(shuffle_ps)(low, high, 0x44) + VECTOR(shuffle_ps)(low, high, 0xee);
#ifdef __AVX512F__
  const __m256 two = _mm512_castps512_ps256(fours + _mm512_shuffle_f32x4(fours, fours, 0x4e));
#else
  const __m256 two = fours;
#endif
  return _mm256_castps256_ps128(two) + _mm256_extractf128_ps(two, 1);
}

// A format reads one vector's bytes, a "step", as `kParts` vectors. It also converts four numbers.
struct Widened {
  static Floats multiply_add(Floats a, Floats b, Floats sum) { return VECTOR(fmadd_ps)(a, b, sum); }
};

struct Float32 : Widened {
  using Element = float;
  static constexpr int kParts = 1;
  static Floats part(const Element* step, int) { return load<Floats>(step); }
  static FourFloats read(const Element* four) { return _mm_loadu_ps(four); }
  static void write(Element* four, FourFloats values) { _mm_storeu_ps(four, values); }
};

struct BFloat16 : Widened {
  using Element = uint16_t;
  static constexpr int kParts = 2;
  // The even ones and then the odd ones, which takes no shuffle.
  static Floats part(const Element* step, int index) {
    const Words pairs = load<Words>(step);
    return (Floats)(index ? pairs & 0xffff0000 : pairs << 16);
  }
  static FourFloats read(const Element* four) {
    return (FourFloats)_mm_unpacklo_epi16(_mm_setzero_si128(), _mm_loadu_si64(four));
  }
  // To the nearest, and to the even one of two. A NaN here has no low bits that could carry.
  static void write(Element* four, FourFloats values) {
    const FourWords bits = (FourWords)values;
    const __m128i rounded = (__m128i)((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
    _mm_storeu_si64(four, _mm_packus_epi32(rounded, rounded));
  }
};

struct Float16 : Widened {
  using Element = uint16_t;
  static constexpr int kParts = 2;
  static Floats part(const Element* step, int index) {
    return VECTOR(cvtph_ps)(load<HalfVector>(step + index * kVectorBytes / 4));
  }
  static FourFloats read(const Element* four) { return _mm_cvtph_ps(_mm_loadu_si64(four)); }
  static void write(Element* four, FourFloats values) {
    _mm_storeu_si64(four, _mm_cvtps_ph(values, _MM_FROUND_TO_NEAREST_INT));
  }
};

}  // namespace
