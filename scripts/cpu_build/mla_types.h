// vLLM 0.16.0 does not compile for AVX2, as its latent attention has no types for bfloat16 there.
// That release never calls the kernel.
#include "cpu/cpu_types.hpp"

namespace {
template <typename>
struct KernelVecType;

template <>
struct KernelVecType<c10::BFloat16> {
  typedef vec_op::BF16Vec16 qk_load_vec_type, v_load_vec_type;
  typedef vec_op::FP32Vec16 qk_vec_type;
};
}  // namespace
