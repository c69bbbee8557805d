#include "tiles.h"

bool linear_avx2(const Linear& p) { return multiply_as_floats(p); }
