cmake_minimum_required(VERSION 3.24)
project(eagle_patch LANGUAGES NONE)

install(FILES eagle_patch.pth _eagle_patch_boot.py DESTINATION .)

# The user's choices of compilers and flags.
get_cmake_property(settings CACHE_VARIABLES)
list(FILTER settings INCLUDE REGEX "^(CMAKE_(CXX|CUDA|OSX|MAKE|BUILD|TOOLCHAIN|PREFIX)|OpenMP)_")
set(cache "")
foreach(name IN LISTS settings)
  string(APPEND cache "set(${name} [==[${${name}}]==] CACHE STRING \"\")\n")
endforeach()
file(WRITE "${PROJECT_BINARY_DIR}/settings.cmake" "${cache}")

# Every library is optional. Each is built by a CMake of its own, whose failure cannot stop this one.
foreach(library prepare-cpu prepare-cuda linear-x86)
  set(folder "${PROJECT_BINARY_DIR}/${library}")
  file(REMOVE_RECURSE "${folder}")
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -S "${PROJECT_SOURCE_DIR}/csrc" -B "${folder}"
      -G "${CMAKE_GENERATOR}" -C "${PROJECT_BINARY_DIR}/settings.cmake" -DLIBRARY=${library}
    RESULT_VARIABLE failed)
  if(NOT failed)
    execute_process(COMMAND "${CMAKE_COMMAND}" --build "${folder}" RESULT_VARIABLE failed)
  endif()
  if(failed)
    message(WARNING "eagle-patch is installed without its optional library ${library}.")
  else()
    install(PROGRAMS "${folder}/${library}.so" DESTINATION eagle_patch_ops)
  endif()
endforeach()
