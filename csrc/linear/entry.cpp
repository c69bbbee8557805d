// Compiled for any x86-64, so that it can ask what this one has.
#include <cpuid.h>

#include <cstring>

#include "../abi.h"
#include "linear.h"

EAGLE_PATCH_EXPORT int eagle_patch_abi() { return kAbi; }

EAGLE_PATCH_EXPORT int eagle_patch_best_instructions() {
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return kNone;
  if (!__builtin_cpu_supports("avx512f")) return kAvx2;
  return __builtin_cpu_supports("avx512bf16") ? kAvx512Bf16 : kAvx512;
}

EAGLE_PATCH_EXPORT int eagle_patch_has_amx() {
  unsigned eax, ebx, ecx, edx;
  return __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && edx >> 22 & 1;
}

// Returns 0, or 1 if it is out of memory. `packed` need not be aligned.
EAGLE_PATCH_EXPORT int eagle_patch_linear(const void* packed) {
  Linear p;
  std::memcpy(&p, packed, sizeof p);
  if (p.rows == 0 || p.outputs == 0) return 0;
  if (p.instructions == kAvx512Bf16 && p.dtype == kBFloat16) return !linear_avx512_bf16(p);
  return !(p.instructions == kAvx2 ? linear_avx2(p) : linear_avx512(p));
}
