#include <cstring>

#include "prepare.h"

EAGLE_PATCH_EXPORT int eagle_patch_abi() { return kAbi; }

// Returns 0, or 1 if a discard index is out of range. `packed` need not be aligned.
EAGLE_PATCH_EXPORT int eagle_patch_prepare(const void* packed) {
  Problem p;
  std::memcpy(&p, packed, sizeof p);
  for (int64_t row = 0; row < p.rows; ++row) {
    prepare_row(p, row, p.has_mask() && p.discard[row]);
  }
  for (int64_t i = 0; i < p.num_discarded; ++i) {
    const int64_t row = p.discard[i];
    if (row < 0 || row >= p.rows) return 1;
    prepare_row(p, row, true);
  }
  return 0;
}
