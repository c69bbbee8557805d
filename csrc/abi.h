// Each library is a C ABI without libtorch, so that one build serves every torch.
#pragma once

#define EAGLE_PATCH_EXPORT extern "C" __attribute__((visibility("default")))

// Raise this, and ABI in eagle_patch_ops/library.py, with any change to a struct that Python packs.
constexpr int kAbi = 2;
