# The CPU back end: has make build cuemu, and compiles with it.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  message(FATAL_ERROR "The emulator (${WHY_EMULATED}) needs Linux: use WSL2 or the dev container.")
endif()
set(CUEMU_PREFIX ${PROJECT_BINARY_DIR}/emulator)
set(CUEMU ${CUEMU_PREFIX}/bin/cuemu)
find_package(Threads REQUIRED)
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)

# Through this link, make sees no path with a space in it.
file(CREATE_LINK ${COMMON} ${PROJECT_BINARY_DIR}/Common SYMBOLIC)
set(build_cuemu ${CMAKE_COMMAND} -E env MAKEFLAGS= ${GNU_MAKE} -s -j ${cores} -f Common/emulator/emulator.mk
                CUEMU_PREFIX=emulator CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER} cuemu-plain)
execute_process(COMMAND ${build_cuemu} WORKING_DIRECTORY ${PROJECT_BINARY_DIR} COMMAND_ERROR_IS_FATAL ANY)
add_custom_target(cuemu COMMAND ${build_cuemu} BYPRODUCTS ${CUEMU} ${CUEMU_PREFIX}/lib/libcuemu.a VERBATIM)

set(toolkit ${CUEMU_PREFIX}/include/toolkit)
file(REAL_PATH ${toolkit} toolkit_headers)
find_library(DEVICE_RUNTIME cudadevrt HINTS ${toolkit_headers}/../lib REQUIRED)
add_library(runtime INTERFACE)
add_dependencies(runtime cuemu)
target_include_directories(runtime SYSTEM INTERFACE ${CUEMU_PREFIX}/include/cuemu ${toolkit} ${toolkit}/cccl)
target_compile_definitions(runtime INTERFACE __CUEMU__)
target_compile_options(runtime INTERFACE -fno-strict-aliasing)
target_link_libraries(runtime INTERFACE ${DEVICE_RUNTIME} ${CUEMU_PREFIX}/lib/libcuemu.a stdc++ Threads::Threads)
file(GLOB_RECURSE SHARED_HEADERS ${COMMON}/*.h ${COMMON}/*.cuh)

# Never built. It gives each .cu file an entry in compile_commands.json and in an IDE's project.
add_library(for-editors OBJECT EXCLUDE_FROM_ALL)
target_link_libraries(for-editors PRIVATE runtime)
target_include_directories(for-editors PRIVATE ${COMMON})
target_compile_options(for-editors PRIVATE -D__CUDACC__ "SHELL:-include cuda_runtime.h" "SHELL:-include device_launch_parameters.h")

function(add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "FILES;FLAGS")
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/kernels/${target})
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
  foreach(file IN LISTS given_FILES)
    cmake_path(GET file FILENAME name)
    cmake_path(GET file PARENT_PATH folder)
    set(object ${PROJECT_BINARY_DIR}/kernels/${target}/${name}.o)
    file(GLOB headers ${folder}/*.h ${folder}/*.cuh)
    add_custom_command(
      OUTPUT ${object}
      COMMAND ${CUEMU} --strict ${HOST_WARNINGS} -I ${COMMON} ${given_FLAGS} "$<IF:$<CONFIG:Debug>,-O0;-g,-O2>"
              -c ${file} -o ${object}
      DEPENDS ${CUEMU} ${file} ${headers} ${SHARED_HEADERS}
      COMMENT "Building ${name} of ${target} with cuemu"
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND objects ${object})

    file(GLOB edited ${folder}/starter.cu ${folder}/mine*.cu ${folder}/bugs/*.cu)
    target_sources(for-editors PRIVATE ${file} ${edited})
    set_source_files_properties(${file} ${edited} PROPERTIES LANGUAGE CXX INCLUDE_DIRECTORIES ${folder})
  endforeach()
  if("-rdc=true" IN_LIST given_FLAGS)
    set(linked ${PROJECT_BINARY_DIR}/kernels/${target}/device-link.o)
    add_custom_command(OUTPUT ${linked} COMMAND ${CUEMU} -dlink ${objects} -o ${linked} DEPENDS ${objects} VERBATIM)
    list(APPEND objects ${linked})
  endif()
  target_sources(${target} PRIVATE ${objects})
endfunction()
