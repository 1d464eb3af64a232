# The pinned toolchain and libraries. `./dev` installs them without root.
name: vouch
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Front end, passes and JIT
  - llvmdev=22.1.0
  - clangdev=22.1.0
  - clangxx=22.1.0
  - clang-tools=22.1.0
  - compiler-rt=22.1.0
  - lld=22.1
  - zlib
  - zstd
  - libxml2-devel
  # Solving
  - cadical=3.0
  - z3-solver=5.1
  - gmp
  # Verilog
  - yosys=0.69
  - slang-verilog=11
  - libboost-headers=1.90 # the version that slang was built with
  # Plumbing
  - cli11
  - yaml-cpp
  # Building and testing
  - cmake
  - ninja
  - ccache
  - lit
  - gtest
  - ruff
  - mypy
