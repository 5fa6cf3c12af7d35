# The exercises: a driver named for each topic, and its test. make says what each one needs.

# Takes `given_C_FILES`, `given_FLAGS`, `flags` and `libraries` from add_exercise.
function(add_driver target)
  add_executable(${target} ${given_C_FILES})
  list(JOIN flags "\" \"" quoted)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C>:SHELL:\"${quoted}\">")
  target_link_libraries(${target} PRIVATE harness ${libraries})
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE kernels)
  add_kernels(${target} FILES ${kernels} FLAGS ${flags} ${given_FLAGS})
endfunction()

function(add_exercise topic)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "FOLDER;LIBRARIES" "C_FILES;KERNELS;FLAGS;OPTIONAL")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${given_FOLDER}/Makefile)
  set(flags -DPMPP_TOPIC=${topic})
  to_libraries(libraries "${given_LIBRARIES}")
  foreach(name IN LISTS given_OPTIONAL)
    find_optional(${name})
  endforeach()
  add_driver(${topic} ${given_KERNELS})
  # With AMONG_MANY, a driver none of whose steps this GPU can run ends with status 3.
  add_test(NAME ${topic} COMMAND ${topic} test AMONG_MANY=yes "WHY_EMULATED=${WHY_EMULATED}")
  set_tests_properties(${topic} PROPERTIES SKIP_RETURN_CODE 3)

  if(EXISTS ${PROJECT_SOURCE_DIR}/${given_FOLDER}/mine.cu)
    add_driver(${topic}-mine ${given_FOLDER}/mine.cu)
    target_compile_definitions(${topic}-mine PRIVATE PMPP_MINE)
    set_target_properties(${topic}-mine PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} Exercises/Chapter*/Exercise*/*.c*)
list(FILTER sources INCLUDE REGEX "/test\\.c$")
list(TRANSFORM sources REPLACE "/test\\.c$" "")
foreach(folder IN LISTS sources)
  execute_process(COMMAND ${GNU_MAKE} -rs -f Common/make/exercises.mk -I ${folder} FOLDERS=${folder}
                          FOR_EACH=Common/cmake/describe.mk ON_GPU=${ON_GPU} WITH_HOPPER=${WITH_HOPPER}
                  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE description COMMAND_ERROR_IS_FATAL ANY)
  cmake_language(EVAL CODE "${description}")
endforeach()
