# The lab for Visual Studio, CLion and ctest: see Blogs/manual/setup.md.
cmake_minimum_required(VERSION 3.20)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_BINARY_DIR)
  message(FATAL_ERROR "A build here would overwrite the lab's Makefile. Use: cmake -B build/cmake")
endif()
set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, RelWithDebInfo or Debug")
project(pmpp-lab C CXX)

set(BACKEND "" CACHE STRING "gpu or cpu; if empty, the GPU where nvcc and a device are there")
option(WERROR "Make warnings fail the build")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(COMMON ${PROJECT_SOURCE_DIR}/Common)
find_program(GNU_MAKE NAMES gmake make mingw32-make REQUIRED)
enable_testing()

if(MSVC)
  set(WARNINGS /utf-8 /wd4223) # C11 allows the array of a returned struct.
  add_compile_definitions(_USE_MATH_DEFINES _CRT_SECURE_NO_WARNINGS _CRT_NONSTDC_NO_WARNINGS)
  add_link_options($<HOST_LINK:/STACK:8388608>) # As on Linux.
else()
  set(WARNINGS -Wall -Wextra)
  link_libraries(m)
  if(WERROR)
    list(APPEND WARNINGS -Werror)
  endif()
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${WARNINGS}>")
list(TRANSFORM WARNINGS PREPEND -Xcompiler= OUTPUT_VARIABLE HOST_WARNINGS)

# Either back end gives the library `runtime`, and add_kernels(TARGET FILES ... FLAGS ...).
include(Common/cmake/backend.cmake)
include(Common/cmake/libraries.cmake)

file(GLOB sources CONFIGURE_DEPENDS Common/*.c Common/base/*.c Common/formats/*.c Common/harness/*/*.c
     Common/problems/*.c)
list(FILTER sources EXCLUDE REGEX "/process\\.c$")
file(GLOB kernels CONFIGURE_DEPENDS Common/harness/*/*.cu)
add_library(harness STATIC ${sources})
target_include_directories(harness PUBLIC Common PRIVATE Common/emulator/include)
target_link_libraries(harness PUBLIC runtime)
add_kernels(harness FILES ${kernels})
find_path(STB_FOLDER stb_image_write.h HINTS ${PROJECT_SOURCE_DIR}/build/deps PATH_SUFFIXES stb)
if(STB_FOLDER)
  target_include_directories(harness SYSTEM PRIVATE ${STB_FOLDER})
else()
  message(STATUS "No stb, so no PNG or JPEG files: install libstb-dev, or give -DSTB_FOLDER=")
endif()

include(Common/cmake/exercise.cmake)

# The tests of the harness's parts and of the readers, which need no GPU.
add_custom_target(lab-tests)
file(GLOB programs RELATIVE ${COMMON}/tests ${COMMON}/tests/base/units ${COMMON}/tests/harness/units
     ${COMMON}/tests/formats/*s)
foreach(program IN LISTS programs)
  string(REPLACE / - name ${program})
  add_executable(lab-test-${name} EXCLUDE_FROM_ALL Common/tests/${program}/test.c)
  target_link_libraries(lab-test-${name} PRIVATE harness)
  add_custom_command(TARGET lab-tests POST_BUILD COMMAND lab-test-${name})
  add_dependencies(lab-tests lab-test-${name})
endforeach()
