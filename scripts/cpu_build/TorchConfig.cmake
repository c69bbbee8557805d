# Shows vLLM's CPU build only the CPU half of torch, whose own config demands a CUDA toolkit.
function(ask_torch expression variable)
  execute_process(
    COMMAND "${VLLM_PYTHON_EXECUTABLE}" -c "import torch; print(${expression}, end='')"
    OUTPUT_VARIABLE answer COMMAND_ERROR_IS_FATAL ANY)
  set(${variable} "${answer}" PARENT_SCOPE)
endfunction()
ask_torch("torch.__path__[0]" TORCH_INSTALL_PREFIX)
ask_torch("torch.__version__.split('+')[0]" Torch_VERSION)

add_library(torch INTERFACE IMPORTED)
target_include_directories(torch INTERFACE
  "${TORCH_INSTALL_PREFIX}/include" "${TORCH_INSTALL_PREFIX}/include/torch/csrc/api/include")
target_link_libraries(torch INTERFACE
  "${TORCH_INSTALL_PREFIX}/lib/libtorch_cpu.so" "${TORCH_INSTALL_PREFIX}/lib/libc10.so")
set(TORCH_LIBRARIES torch)

# In place of libnuma, which only binds threads to cores.
add_library(numa INTERFACE IMPORTED)
target_compile_definitions(numa INTERFACE VLLM_NUMA_DISABLED)

set(mla_decode "${CMAKE_SOURCE_DIR}/csrc/cpu/mla_decode.cpp")
file(STRINGS "${mla_decode}" forgets_avx2 REGEX "^#elif defined.__s390x__.$")
if(forgets_avx2)
  set_source_files_properties("${mla_decode}" PROPERTIES
    COMPILE_OPTIONS "-include${CMAKE_CURRENT_LIST_DIR}/mla_types.h")
endif()
