# The precompiled header lives in the environment, keyed by its text and flags. GCC's output differs from
# one run to the next, so a header made in each build folder would defeat ccache between clones.
function(eddy_precompile target header)
  separate_arguments(flags UNIX_COMMAND "${CMAKE_CXX_FLAGS}")
  list(APPEND flags -std=gnu++23 -fno-exceptions -fno-rtti -fno-pie
    -isystem ${EDDY_PREFIX}/include/node -isystem ${EDDY_PREFIX}/include)
  file(READ ${header} text)
  string(SHA1 key "${text}${flags}")
  set(copy ${EDDY_PREFIX}/precompiled/${key}/precompiled.h)
  file(LOCK ${copy}.lock GUARD FUNCTION)
  if(NOT EXISTS ${copy}.gch)
    file(COPY_FILE ${header} ${copy})
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} ${flags} -x c++-header ${copy} -o ${copy}.new
      COMMAND_ERROR_IS_FATAL ANY)
    file(RENAME ${copy}.new ${copy}.gch)
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  target_compile_options(${target} INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:-Winvalid-pch;-fpch-preprocess;SHELL:-include ${copy}>")
endfunction()
