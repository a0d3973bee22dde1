# What only `./dev fuzz` needs. The libraries come from the main environment.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-22=22.1.5
  - compiler-rt22=22.1.5
