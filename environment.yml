# The compiler, the tools and the libraries. `./dev` creates this environment by itself.
channels:
  - conda-forge
  - nodefaults
dependencies:
  # V8, llhttp, ada and simdutf come from this package's shared library: see cmake/engine.cmake.
  - nodejs=26.10.0
  - brotli=1.2.1
  - c-ares=1.34.8
  - hdrhistogram-c=0.11.9
  - icu=78.3
  - libdeflate=1.26
  - libnghttp2=1.68.1
  - liburing=2.14
  - libuv=1.52.1
  - openssl=3.6.5
  - simdjson=4.6.11
  - simdutf=8.2.0
  - zlib-ng=2.3.3
  - zstd=1.5.7
  # Tools
  - biome=2.4.10
  - ccache=4.14
  - clang-22=22.1.5
  - clang-tools=22.1.0
  - cmake=4.4.4
  - esbuild=0.28.0
  - gtest=1.18.0
  - gxx_linux-64=15.3.0
  - mold=2.40.4
  - ninja=1.13.2
  - patchelf=0.19.2
  - sysroot_linux-64=2.34
