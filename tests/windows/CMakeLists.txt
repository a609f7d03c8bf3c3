# The catalog's suites and the small game, for Windows. tests/packaging/check-windows builds this.
cmake_minimum_required(VERSION 3.21)
project(windows_tests C)

get_filename_component(root ../.. ABSOLUTE)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_PREFIX_PATH ${DEPENDENCIES}/sqlite/Library ${DEPENDENCIES})
set(UTF8PROC_INSTALL OFF CACHE BOOL "")
add_subdirectory(${DEPENDENCIES}/utf8proc utf8proc EXCLUDE_FROM_ALL)

separate_arguments(WARNINGS UNIX_COMMAND ${WARNINGS})
add_compile_options(${WARNINGS})
add_subdirectory(${root} stagedb)
# MinGW's isfinite and isnan set this off with any double.
target_compile_options(stagedb-script-objects PRIVATE -Wno-float-conversion)

add_executable(check_run ${root}/examples/cmake/check_run.c)
target_link_libraries(check_run PRIVATE stagedb::stagedb stagedb::script)
add_dependencies(check_run stagedb-runtime)

find_package(SQLite3 REQUIRED)
add_library(support STATIC runner.c
  ${root}/base/program/memory.c ${root}/base/program/text.c
  ${root}/tests/support/catalog_fixture.c ${root}/tests/support/counting_allocator.c)
target_include_directories(support PUBLIC ${root})
target_include_directories(support SYSTEM PUBLIC ${DEPENDENCIES}/include)
target_compile_definitions(support PUBLIC _GNU_SOURCE)
target_compile_options(support PUBLIC -include${stagedb_BINARY_DIR}/inner_names.h)
target_link_libraries(support PUBLIC stagedb::stagedb-static SQLite::SQLite3 utf8proc)

foreach(suite windows/pack unit/catalog unit/catalog_query unit/hot_reload unit/sql)
  get_filename_component(name ${suite}_test NAME)
  add_executable(${name} ${root}/tests/${suite}_test.c)
  target_link_libraries(${name} PRIVATE support)
  # Check's messages are declared with the formats of Microsoft's old printf.
  target_compile_options(${name} PRIVATE -Wno-format)
endforeach()
