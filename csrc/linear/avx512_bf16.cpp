#include "tiles.h"

namespace {

// The CPU multiplies pairs of them as they are.
struct BFloat16Pairs : BFloat16 {
  static constexpr int kParts = 1;
  static Floats part(const Element* step, int) { return load<Floats>(step); }
  static Floats multiply_add(Floats a, Floats b, Floats sum) {
    return _mm512_dpbf16_ps(sum, (__m512bh)a, (__m512bh)b);
  }
};

}  // namespace

bool linear_avx512_bf16(const Linear& p) { return multiply<BFloat16Pairs>(p); }
