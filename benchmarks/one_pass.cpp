// output = x @ weight.T in bfloat16, for up to nine rows of x. The width must be even.

#include <bit>
#include <cstdint>
#include <vector>

// A 32-bit word holds two bfloat16 values.
static float first(uint32_t pair) { return std::bit_cast<float>(pair << 16); }
static float second(uint32_t pair) { return std::bit_cast<float>(pair & 0xffff0000); }

static uint16_t rounded(float value) {
  uint32_t bits = std::bit_cast<uint32_t>(value);
  return (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

template <int ROWS>
void multiply(const uint32_t* x, const uint32_t* weight, uint16_t* output, int outputs, int pairs) {
  std::vector<float> firsts(ROWS * pairs), seconds(ROWS * pairs);
  for (int i = 0; i < ROWS * pairs; i++) firsts[i] = first(x[i]), seconds[i] = second(x[i]);

  for (int out = 0; out < outputs; out++, weight += pairs) {
    float sums[ROWS] = {};
    for (int i = 0; i < pairs; i++)
      for (int row = 0; row < ROWS; row++)
        sums[row] += first(weight[i]) * firsts[row * pairs + i] +
                     second(weight[i]) * seconds[row * pairs + i];
    for (int row = 0; row < ROWS; row++) output[row * outputs + out] = rounded(sums[row]);
  }
}

extern "C" void linear(const uint32_t* x, const uint32_t* weight, uint16_t* output, int rows,
                       int outputs, int width) {
  constexpr decltype(&multiply<1>) kernels[] = {multiply<1>, multiply<2>, multiply<3>,
                                                multiply<4>, multiply<5>, multiply<6>,
                                                multiply<7>, multiply<8>, multiply<9>};
  kernels[rows - 1](x, weight, output, outputs, width / 2);
}
