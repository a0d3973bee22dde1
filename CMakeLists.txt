cmake_minimum_required(VERSION 4.0)
project(eddy VERSION 0.1.0 LANGUAGES CXX ASM)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_LINKER_TYPE MOLD)
set(CMAKE_BUILD_RPATH ${EDDY_PREFIX}/lib)
include(cmake/engine.cmake)
include(cmake/precompiled.cmake)

add_library(settings INTERFACE)
target_include_directories(settings INTERFACE src)
target_compile_definitions(settings INTERFACE EDDY_VERSION="${PROJECT_VERSION}")
target_compile_options(settings INTERFACE $<$<COMPILE_LANGUAGE:CXX>:
  -Wall -Wextra -Werror -Wno-missing-field-initializers -fno-exceptions -fno-pie>)
eddy_precompile(settings ${PROJECT_SOURCE_DIR}/src/engine/precompiled.h)
# A fixed address spares the dynamic linker Eddy's relocations. Node-API is exported for addons.
target_link_options(settings INTERFACE -no-pie -L${EDDY_PREFIX}/lib LINKER:--as-needed
  LINKER:--export-dynamic-symbol=napi_* LINKER:--export-dynamic-symbol=node_api_*)
# The engine comes early, as the dynamic linker finds most symbols there; but it has a simdjson of its own.
target_link_libraries(settings INTERFACE ${EDDY_PREFIX}/lib/libsimdjson.so engine
  uv ssl crypto nghttp2 cares z-ng deflate brotlienc brotlidec zstd icuuc uring hdr_histogram)

file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER runtime_sources EXCLUDE REGEX "/src/(forge/.*|cli/main.cpp)$")
add_library(runtime OBJECT ${runtime_sources})
target_link_libraries(runtime PUBLIC settings)

function(eddy_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE runtime)
  # The linker's mapping of its output can outlast it, and a file that is mapped for writing cannot be run.
  add_custom_command(TARGET ${name} POST_BUILD COMMAND cp ${name} ${name}.new COMMAND mv ${name}.new ${name})
endfunction()

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS lib/*.ts lib/*.js lib/*.css)
file(GLOB tool_sources CONFIGURE_DEPENDS tools/*.mjs)
file(CONFIGURE OUTPUT library.list CONTENT "${library_sources}")  # So that deleting a file rebuilds too.
add_custom_command(OUTPUT library.pack
  COMMAND node ${PROJECT_SOURCE_DIR}/tools/compile-library.mjs ${PROJECT_BINARY_DIR}
  DEPENDS ${library_sources} ${tool_sources} package-lock.json ${PROJECT_BINARY_DIR}/library.list
  COMMENT "Compiling lib/")

eddy_program(eddy-forge src/forge/main.cpp src/forge/declarations.cpp)
add_custom_command(OUTPUT image.bin types/native.d.ts
  COMMAND eddy-forge library.pack image.bin types/native.d.ts
  DEPENDS eddy-forge library.pack
  COMMENT "Making the snapshot")

eddy_program(eddy src/cli/main.cpp src/cli/embedded_image.S)
set_source_files_properties(src/cli/embedded_image.S PROPERTIES OBJECT_DEPENDS ${PROJECT_BINARY_DIR}/image.bin)

add_custom_command(OUTPUT gate.checked
  COMMAND node ${PROJECT_SOURCE_DIR}/tools/check-gate.mjs ${PROJECT_SOURCE_DIR}/src/io/crossings.txt
    $<TARGET_OBJECTS:runtime>
  COMMAND ${CMAKE_COMMAND} -E touch gate.checked
  DEPENDS tools/check-gate.mjs src/io/crossings.txt $<TARGET_OBJECTS:runtime>
  COMMENT "Checking that no call goes round the gate" COMMAND_EXPAND_LISTS)
target_sources(eddy PRIVATE gate.checked)

# Unit tests, for logic that needs no V8.
file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS tests/*_test.cpp)
eddy_program(unit-tests EXCLUDE_FROM_ALL ${unit_sources})
target_link_libraries(unit-tests PRIVATE gtest gtest_main)
