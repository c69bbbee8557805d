# Builds the one library that LIBRARY names, or fails.
cmake_minimum_required(VERSION 3.24)
project(kernels LANGUAGES CXX)

add_library(${LIBRARY} MODULE)
set_target_properties(${LIBRARY} PROPERTIES
  PREFIX ""
  CXX_STANDARD 17
  CXX_VISIBILITY_PRESET hidden)

if(LIBRARY STREQUAL "prepare-cpu")
  target_sources(prepare-cpu PRIVATE prepare_cpu.cpp steps_cpu.cpp)

elseif(LIBRARY STREQUAL "linear-x86")
  find_package(OpenMP REQUIRED COMPONENTS CXX)
  target_link_libraries(linear-x86 PRIVATE OpenMP::OpenMP_CXX)
  target_sources(linear-x86 PRIVATE
    linear/entry.cpp linear/avx2.cpp linear/avx512.cpp linear/avx512_bf16.cpp)
  # Only the file for an instruction set is compiled with it. The choice is made at run time.
  set_property(SOURCE linear/avx2.cpp PROPERTY COMPILE_OPTIONS -mavx2 -mfma -mf16c)
  set_property(SOURCE linear/avx512.cpp PROPERTY COMPILE_OPTIONS -mavx512f -mf16c)
  set_property(SOURCE linear/avx512_bf16.cpp PROPERTY COMPILE_OPTIONS -mavx512bf16 -mf16c)

elseif(LIBRARY STREQUAL "prepare-cuda")
  set(chosen "${CMAKE_CUDA_ARCHITECTURES}$ENV{CUDAARCHS}")
  enable_language(CUDA)
  if(NOT chosen STREQUAL "")
    set_property(TARGET prepare-cuda PROPERTY CUDA_ARCHITECTURES ${CMAKE_CUDA_ARCHITECTURES})
  else()
    # Code for Ampere and Hopper, and PTX for whatever else is Turing or newer.
    include(CheckCompilerFlag)
    check_compiler_flag(CUDA -gencode=arch=compute_90,code=sm_90 KNOWS_HOPPER) # from nvcc 11.8
    set_property(TARGET prepare-cuda PROPERTY CUDA_ARCHITECTURES 75-virtual 80-real)
    if(KNOWS_HOPPER)
      set_property(TARGET prepare-cuda APPEND PROPERTY CUDA_ARCHITECTURES 90)
    endif()
  endif()
  target_sources(prepare-cuda PRIVATE prepare_cuda.cu)
  set_target_properties(prepare-cuda PROPERTIES
    CUDA_STANDARD 17
    CUDA_VISIBILITY_PRESET hidden
    # So that it loads beside a torch built for any CUDA version.
    CUDA_RUNTIME_LIBRARY Static)
endif()
