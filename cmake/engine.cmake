# The one place that knows where the engine comes from: the shared library of conda-forge's nodejs
# package. Eddy takes V8, llhttp, ada and simdutf from it, and nothing of Node's runtime.
# simdutf's own library must never be linked beside it: the two versions clash.

# Eddy loads copies that start faster, of the engine and of the libraries that call themselves most.
# They live in the environment, so that clones share them.
set(bound_libraries libnode.so.147 libicui18n.so.78 libicuuc.so.78 libssl.so.3 libsqlite3.so.0 libcares.so.2 libzstd.so.1)
set(binder ${PROJECT_SOURCE_DIR}/tools/bind-engine.mjs)
file(READ ${binder} binder_text)
string(SHA1 binder_key "${binder_text} ${bound_libraries}")
set(bound_folder ${EDDY_PREFIX}/engine-${binder_key})
set(bound_engine ${bound_folder}/libnode.so.147)
file(LOCK ${bound_folder} DIRECTORY)
foreach(library IN LISTS bound_libraries)
  set(copy ${bound_folder}/${library})
  if(NOT EXISTS ${copy})
    execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND patchelf --force-rpath --set-rpath "$ORIGIN:$ORIGIN/../lib"
      --output ${copy}.moved ${EDDY_PREFIX}/lib/${library})
    execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND node ${binder} ${copy}.moved ${copy}.new)
    file(RENAME ${copy}.new ${copy})
    file(REMOVE ${copy}.moved)
  endif()
endforeach()
file(LOCK ${bound_folder} DIRECTORY RELEASE)
list(PREPEND CMAKE_BUILD_RPATH ${bound_folder})

add_library(engine INTERFACE)
target_include_directories(engine SYSTEM INTERFACE ${EDDY_PREFIX}/include/node ${EDDY_PREFIX}/include)
target_link_libraries(engine INTERFACE ${bound_engine})
# V8 is built without RTTI, so subclasses of its delegates do not link with it.
target_compile_options(engine INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
