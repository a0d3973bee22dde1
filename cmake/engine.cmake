# The one place that knows where the engine comes from: the shared library of conda-forge's nodejs
# package. Eddy takes V8, llhttp, ada and simdutf from it, and nothing of Node's runtime.
# simdutf's own library must never be linked beside it: the two versions clash.

# Eddy loads a copy that starts faster. It lives in the environment, so that clones share it.
set(binder ${PROJECT_SOURCE_DIR}/tools/bind-engine.mjs)
file(SHA1 ${binder} binder_key)
set(bound_engine ${EDDY_PREFIX}/engine-${binder_key}/libnode.so.147)
file(LOCK ${bound_engine}.lock)
if(NOT EXISTS ${bound_engine})
  execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND patchelf --force-rpath --set-rpath "$ORIGIN/../lib:$ORIGIN"
    --output ${bound_engine}.moved ${EDDY_PREFIX}/lib/libnode.so.147)
  execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND node ${binder} ${bound_engine}.moved ${bound_engine}.new)
  file(RENAME ${bound_engine}.new ${bound_engine})
  file(REMOVE ${bound_engine}.moved)
endif()
file(LOCK ${bound_engine}.lock RELEASE)
cmake_path(GET bound_engine PARENT_PATH bound_folder)
list(PREPEND CMAKE_BUILD_RPATH ${bound_folder})

add_library(engine INTERFACE)
target_include_directories(engine SYSTEM INTERFACE ${EDDY_PREFIX}/include/node ${EDDY_PREFIX}/include)
target_link_libraries(engine INTERFACE ${bound_engine})
# V8 is built without RTTI, so subclasses of its delegates do not link with it.
target_compile_options(engine INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
