# A small game that builds stagedb's libraries as a part of itself.
cmake_minimum_required(VERSION 3.21)
project(small_game C)

# Yours would name a GIT_REPOSITORY or a URL in place of this SOURCE_DIR.
include(FetchContent)
FetchContent_Declare(stagedb SOURCE_DIR ${CMAKE_CURRENT_LIST_DIR}/../..)
FetchContent_MakeAvailable(stagedb)

add_executable(check_run check_run.c)
target_link_libraries(check_run PRIVATE stagedb::stagedb-static)

if(TARGET stagedb::script-static)
  target_link_libraries(check_run PRIVATE stagedb::script-static)
else()
  target_compile_definitions(check_run PRIVATE NO_SCRIPTS)
endif()
