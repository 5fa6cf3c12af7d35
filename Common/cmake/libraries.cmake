# Finds the libraries that an exercise names.

# Turns nvcc's link flags into what target_link_libraries takes.
function(to_libraries result flags)
  string(REGEX REPLACE "-Xlinker[ =]+" "-Wl," flags "${flags}")
  separate_arguments(words UNIX_COMMAND "${flags}")
  set(libraries "")
  foreach(word IN LISTS words)
    string(REGEX REPLACE "^-l([^:])" "\\1" word "${word}")
    if(TARGET CUDA::${word})
      set(word CUDA::${word})
    endif()
    list(APPEND libraries ${word})
  endforeach()
  set(${result} ${libraries} PARENT_SCOPE)
endfunction()

# If a program that names the optional library's function builds and starts, appends what that
# took to `flags` and `libraries`.
function(find_optional name)
  separate_arguments(own_flags UNIX_COMMAND "${${name}_FLAGS}")
  string(REPLACE "|" ";" choices "${${name}_LINK} ")

  set(program ${PROJECT_BINARY_DIR}/optional/${name}.c)
  file(WRITE ${program} "#include <${${name}_HEADER}>
int main(void) {
    void (*volatile address)(void) = (void (*)(void))${${name}_FUNCTION};
    return !address;
}\n")
  foreach(choice IN LISTS choices)
    to_libraries(own_libraries "${choice}")
    set(linked ${own_libraries})
    if(ON_GPU)
      list(APPEND linked CUDA::cudart)
    endif()
    try_run(status built ${PROJECT_BINARY_DIR}/optional ${program}
            COMPILE_DEFINITIONS ${own_flags} LINK_LIBRARIES ${linked})
    if(built AND status EQUAL 0)
      message(STATUS "${name}: found")
      set(flags ${flags} -DHAVE_${name} ${own_flags} PARENT_SCOPE)
      set(libraries ${libraries} ${own_libraries} PARENT_SCOPE)
      return()
    endif()
  endforeach()
  message(STATUS "${name}: not found, so the steps that need it are skipped")
endfunction()
