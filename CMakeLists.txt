cmake_minimum_required(VERSION 3.24)
# Every compiler is optional: without one, the op runs as torch calls.
project(eagle_patch LANGUAGES NONE)
include(CheckLanguage)

install(FILES eagle_patch.pth _eagle_patch_boot.py DESTINATION .)

function(add_kernel device source)
  add_library(${device} MODULE ${source})
  set_target_properties(${device} PROPERTIES
    OUTPUT_NAME prepare-${device}
    PREFIX ""
    CXX_STANDARD 17
    CXX_VISIBILITY_PRESET hidden
    CUDA_STANDARD 17
    CUDA_VISIBILITY_PRESET hidden
    # So that it loads beside a torch built for any CUDA version.
    CUDA_RUNTIME_LIBRARY Static)
  install(TARGETS ${device} DESTINATION eagle_patch_ops)
endfunction()

check_language(CXX)
if(CMAKE_CXX_COMPILER)
  enable_language(CXX)
  add_kernel(cpu csrc/prepare_cpu.cpp)

  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # Code for Ampere and Hopper, and PTX for whatever else is Turing or newer.
    set(CMAKE_CUDA_ARCHITECTURES 75-virtual 80-real 90)
  endif()
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    enable_language(CUDA)
    add_kernel(cuda csrc/prepare_cuda.cu)
  endif()
endif()
