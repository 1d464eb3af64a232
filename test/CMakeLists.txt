find_package(GTest REQUIRED CONFIG)

file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/Precompiled.cpp CONTENT "")
add_library(VouchPrecompiledTest OBJECT ${CMAKE_CURRENT_BINARY_DIR}/Precompiled.cpp)
get_target_property(Headers VouchPrecompiledCore PRECOMPILE_HEADERS)
target_precompile_headers(VouchPrecompiledTest PRIVATE ${Headers} <gtest/gtest.h>)
add_library(VouchTestOptions INTERFACE)
target_link_libraries(VouchTestOptions INTERFACE VouchOptions GTest::gtest_main)
target_compile_options(VouchTestOptions INTERFACE -O0)
target_include_directories(VouchTestOptions INTERFACE unit)
target_link_libraries(VouchPrecompiledTest PRIVATE VouchTestOptions)

# Each folder of unit/ that is named after a layer becomes the program unit/LAYERTests.
add_custom_target(unit-tests)
foreach(Layer Support Term Circuit Solver Model Evidence Engine Frontend Report)
  file(GLOB Sources CONFIGURE_DEPENDS unit/${Layer}/*.cpp)
  if(Sources)
    add_executable(${Layer}Tests EXCLUDE_FROM_ALL ${Sources})
    target_link_libraries(${Layer}Tests PRIVATE VouchTestOptions VouchEngine VouchReport
      $<$<STREQUAL:${Layer},Frontend>:VouchFrontend>)
    target_precompile_headers(${Layer}Tests REUSE_FROM VouchPrecompiledTest)
    set_target_properties(${Layer}Tests PROPERTIES
      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/unit)
    add_dependencies(unit-tests ${Layer}Tests)
  endif()
endforeach()

configure_file(lit/lit.site.cfg.py.in lit/lit.site.cfg.py @ONLY)
configure_file(unit/lit.site.cfg.py.in unit/lit.site.cfg.py @ONLY)
