#include "tiles.h"

bool linear_avx512(const Linear& p) { return multiply_as_floats(p); }
