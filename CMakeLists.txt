# The libraries alone, for a game to take with add_subdirectory or FetchContent: see
# docs/game/windows.md. The project itself, with its tools and tests, is built by the Makefile.

cmake_minimum_required(VERSION 3.21)
file(STRINGS include/stagedb/types.h version REGEX "define STAGEDB_VERSION \"")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(stagedb VERSION ${version} LANGUAGES C)

option(STAGEDB_CATALOG "Offer stagedb::stagedb, which needs SQLite and utf8proc" ON)
set(STAGEDB_LUA "" CACHE PATH "The folder that `make lua` writes; with it, offer stagedb::script")

# These options come after the game's own, and so overrule them. Replays need each operation rounded
# once and in the source's order: no fast-math, and no fused multiply-add.
include(CheckCCompilerFlag)
set(same_bits -fno-fast-math -ffp-contract=off -fno-math-errno)
if(CMAKE_C_COMPILER_ID STREQUAL "MSVC")
  if(CMAKE_C_COMPILER_VERSION VERSION_LESS 19.35)
    message(FATAL_ERROR "stagedb needs Visual Studio 2022 17.5: older ones fuse multiply-adds "
                        "or lack C11's atomics")
  endif()
  set(options /fp:precise /utf-8 /Zc:preprocessor /experimental:c11atomics)
elseif(MSVC) # clang-cl
  list(TRANSFORM same_bits PREPEND /clang: OUTPUT_VARIABLE options)
else()
  set(options ${same_bits} -fno-lto -ffunction-sections -fdata-sections)
  if(CMAKE_SIZEOF_VOID_P EQUAL 4)
    check_c_compiler_flag("-msse2 -mfpmath=sse" STAGEDB_CAN_AVOID_X87)
    list(APPEND options "$<$<BOOL:${STAGEDB_CAN_AVOID_X87}>:-msse2;-mfpmath=sse>")
  endif()
endif()

# See docs/collision.md: GCC on Windows can use AVX2 only if its assembler has this.
if(MINGW)
  check_c_compiler_flag(-Wa,-muse-unaligned-vector-move STAGEDB_HAS_UNALIGNED_MOVES)
  if(STAGEDB_HAS_UNALIGNED_MOVES)
    list(APPEND options -Wa,-muse-unaligned-vector-move -DSTAGEDB_UNALIGNED_MOVES)
  endif()
endif()

find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# A static library shows the linker its inner names, and a game's own hash_bytes would take the
# place of ours. Not every toolchain can hide them, so all that the headers declare gets a prefix.
file(GLOB base_headers CONFIGURE_DEPENDS base/*.h)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS runtime/*.h sql/*.h models/*.h script/*.h)
set(inner_names "")
foreach(header ${base_headers} ${headers})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(READ ${header} text)
  string(REPLACE ";" ",@" text "${text}") # CMake would split a list there
  string(REGEX MATCHALL "\nextern [^@]*|\n[a-zA-Z_][^\n(={]*\\(" declarations "${text}")
  list(FILTER declarations EXCLUDE REGEX "^\n(static|typedef|_Static_assert)")
  string(REGEX MATCHALL "[ *\n][a-z][a-z_0-9]*[(,]" names "${declarations}")
  list(APPEND inner_names ${names})
endforeach()
list(TRANSFORM inner_names REPLACE "^.(.*).$" "#define \\1 stagedb_inner_\\1")
list(JOIN inner_names "\n" inner_names)
file(CONFIGURE OUTPUT inner_names.h CONTENT "${inner_names}\n")
list(APPEND options "$<IF:$<BOOL:${MSVC}>,/FI,-include>${PROJECT_BINARY_DIR}/inner_names.h")

# Like the Makefile, this takes whatever a folder holds. The arguments are those of file().
function(stagedb_add_objects name search)
  file(${search} sources CONFIGURE_DEPENDS ${ARGN})
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${sources})
  target_include_directories(${name} BEFORE PRIVATE . include)
  target_include_directories(${name} SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
  target_compile_definitions(${name} PRIVATE _GNU_SOURCE _CRT_SECURE_NO_WARNINGS)
  target_compile_options(${name} PRIVATE ${options})
  set_target_properties(${name} PROPERTIES
    C_STANDARD 17 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden
    POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF INTERPROCEDURAL_OPTIMIZATION OFF)
endfunction()

# stagedb::ALIAS is shared and stagedb::ALIAS-static is not, as after find_package(stagedb).
function(stagedb_add_library name alias)
  cmake_parse_arguments(PARSE_ARGV 2 given "" "" "OBJECTS;NEEDS")
  list(TRANSFORM given_OBJECTS REPLACE ".+" "$<TARGET_OBJECTS:\\0>")
  add_library(${name} SHARED ${given_OBJECTS})
  add_library(${name}-static STATIC ${given_OBJECTS})
  add_library(stagedb::${alias} ALIAS ${name})
  add_library(stagedb::${alias}-static ALIAS ${name}-static)
  foreach(target ${name} ${name}-static)
    target_include_directories(${target} INTERFACE include)
    target_link_libraries(${target} PRIVATE ${given_NEEDS} $<$<BOOL:${UNIX}>:m>)
    if(NOT PROJECT_IS_TOP_LEVEL)
      set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
  endforeach()

  if(WIN32)
    set(exports ${PROJECT_SOURCE_DIR}/packaging/lib${name}.exports)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${exports})
    file(READ ${exports} names)
    file(CONFIGURE OUTPUT ${name}.def CONTENT "EXPORTS\n${names}")
    target_sources(${name} PRIVATE ${PROJECT_BINARY_DIR}/${name}.def)
    set_target_properties(${name} PROPERTIES PREFIX "")
    target_link_options(${name} PRIVATE $<$<BOOL:${MINGW}>:-static-libgcc>)
  endif()
endfunction()

stagedb_add_objects(stagedb-base-objects GLOB base/*.c)
stagedb_add_objects(stagedb-runtime-objects GLOB_RECURSE runtime/*.c)
stagedb_add_library(stagedb-runtime runtime OBJECTS stagedb-base-objects stagedb-runtime-objects)

# A target that the game already has is used, so that it does not get a second copy.
if(STAGEDB_CATALOG)
  if(NOT TARGET SQLite::SQLite3)
    find_package(SQLite3 REQUIRED)
  endif()
  if(NOT TARGET utf8proc AND NOT TARGET utf8proc::utf8proc)
    find_package(utf8proc CONFIG QUIET)
  endif()
  if(TARGET utf8proc::utf8proc)
    set(utf8proc utf8proc::utf8proc)
  elseif(TARGET utf8proc)
    set(utf8proc utf8proc)
  else()
    find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
    find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
    set(utf8proc stagedb-utf8proc)
    add_library(${utf8proc} INTERFACE)
    target_include_directories(${utf8proc} SYSTEM INTERFACE ${UTF8PROC_INCLUDE_DIR})
    target_link_libraries(${utf8proc} INTERFACE ${UTF8PROC_LIBRARY})
  endif()

  stagedb_add_objects(stagedb-catalog-objects GLOB_RECURSE sql/*.c models/*.c)
  target_link_libraries(stagedb-catalog-objects PRIVATE SQLite::SQLite3 ${utf8proc})
  stagedb_add_library(stagedb stagedb
    OBJECTS stagedb-base-objects stagedb-runtime-objects stagedb-catalog-objects
    NEEDS SQLite::SQLite3 ${utf8proc})
endif()

if(STAGEDB_LUA)
  if(NOT EXISTS ${STAGEDB_LUA}/names.h)
    message(FATAL_ERROR "STAGEDB_LUA is ${STAGEDB_LUA}, which is not what `make lua` writes")
  endif()
  stagedb_add_objects(stagedb-script-objects GLOB_RECURSE script/*.c)
  target_include_directories(stagedb-script-objects SYSTEM BEFORE PRIVATE ${STAGEDB_LUA})
  stagedb_add_library(stagedb-script script OBJECTS stagedb-base-objects stagedb-script-objects)
endif()
