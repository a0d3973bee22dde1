# The one place that knows where the engine comes from: the shared library of conda-forge's nodejs
# package. Eddy takes V8, llhttp, ada and simdutf from it, and nothing of Node's runtime.
# simdutf's own library must never be linked beside it: the two versions clash.
add_library(engine INTERFACE)
target_include_directories(engine SYSTEM INTERFACE ${EDDY_PREFIX}/include/node ${EDDY_PREFIX}/include)
target_link_libraries(engine INTERFACE ${EDDY_PREFIX}/lib/libnode.so.147)
# V8 is built without RTTI, so subclasses of its delegates do not link with it.
target_compile_options(engine INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
