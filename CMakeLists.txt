cmake_minimum_required(VERSION 3.24)
# Every compiler is optional: without one, the ops run as torch calls.
project(eagle_patch LANGUAGES NONE)
include(CheckLanguage)

install(FILES eagle_patch.pth _eagle_patch_boot.py DESTINATION .)

function(add_kernels name)
  add_library(${name} MODULE ${ARGN})
  set_target_properties(${name} PROPERTIES
    PREFIX ""
    CXX_STANDARD 17
    CXX_VISIBILITY_PRESET hidden
    CUDA_STANDARD 17
    CUDA_VISIBILITY_PRESET hidden
    # So that it loads beside a torch built for any CUDA version.
    CUDA_RUNTIME_LIBRARY Static)
  install(TARGETS ${name} DESTINATION eagle_patch_ops)
endfunction()

check_language(CXX)
if(CMAKE_CXX_COMPILER)
  enable_language(CXX)
  add_kernels(prepare-cpu csrc/prepare_cpu.cpp csrc/steps_cpu.cpp)

  # Only the file for an instruction set is compiled with it. The choice is made at run time.
  include(CheckCXXCompilerFlag)
  check_cxx_compiler_flag("-Werror -mavx512bf16" COMPILES_FOR_X86)
  find_package(OpenMP COMPONENTS CXX)
  if(COMPILES_FOR_X86 AND OpenMP_CXX_FOUND)
    add_kernels(linear-x86
      csrc/linear/entry.cpp csrc/linear/avx2.cpp csrc/linear/avx512.cpp csrc/linear/avx512_bf16.cpp)
    target_link_libraries(linear-x86 PRIVATE OpenMP::OpenMP_CXX)
    set_property(SOURCE csrc/linear/avx2.cpp PROPERTY COMPILE_OPTIONS -mavx2 -mfma -mf16c)
    set_property(SOURCE csrc/linear/avx512.cpp PROPERTY COMPILE_OPTIONS -mavx512f -mf16c)
    set_property(SOURCE csrc/linear/avx512_bf16.cpp PROPERTY COMPILE_OPTIONS -mavx512bf16 -mf16c)
  endif()

  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # Code for Ampere and Hopper, and PTX for whatever else is Turing or newer.
    set(CMAKE_CUDA_ARCHITECTURES 75-virtual 80-real 90)
  endif()
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    enable_language(CUDA)
    add_kernels(prepare-cuda csrc/prepare_cuda.cu)
  endif()
endif()
