// Random products of ones, in buffers of exactly the size needed, so that any stray access is
// caught.
#include <omp.h>

#include <cstdio>
#include <cstring>
#include <random>
#include <vector>

#include "linear.h"

extern "C" int eagle_patch_best_instructions();
extern "C" int eagle_patch_linear(const void* packed);

template <class T>
bool passes(Linear p, T one, T three) {
  // Only the first and the last column of x count, so each result is 1 + 1 + the bias.
  std::vector<T> x(p.rows * p.width), weight(p.outputs * p.width, one), bias(p.outputs, one);
  for (int64_t row = 0; row < p.rows && p.width > 1; ++row) {
    x[row * p.width] = x[(row + 1) * p.width - 1] = one;
  }
  std::vector<T> output(p.rows * p.outputs);
  p.x = x.data(), p.weight = weight.data(), p.bias = bias.data(), p.output = output.data();
  return !eagle_patch_linear(&p) &&
         output == std::vector<T>(output.size(), p.width > 1 ? three : one);
}

int main() {
  std::mt19937 rng(0);
  const auto upto = [&](int most) { return std::uniform_int_distribution(0, most)(rng); };
  int passed = 0;
  for (int set = kAvx2; set <= eagle_patch_best_instructions(); ++set) {
    for (int trial = 0; trial < 400; ++trial) {
      omp_set_num_threads(1 + trial % 3);
      const bool is_large = trial % 20 == 0;
      Linear p{};
      p.rows = upto(is_large ? 250 : 14), p.outputs = upto(13),
      p.width = upto(is_large ? 5000 : 99);
      p.instructions = InstructionSet(set);
      p.dtype = kFloat32, passed += passes<float>(p, 1, 3);
      p.dtype = kBFloat16, passed += passes<uint16_t>(p, 0x3f80, 0x4040);
      p.dtype = kFloat16, passed += passes<uint16_t>(p, 0x3c00, 0x4200);
    }
  }
  std::printf("%d passed\n", passed);
}
