# Builds libuv as a static library and installs it in the layout that cgo links.
# build.sh drives this file; the Go code is built by the go command.
cmake_minimum_required(VERSION 3.16)
project(uvgo LANGUAGES C)

set(UVGO_LIBUV_SOURCE "${PROJECT_SOURCE_DIR}/third_party/libuv/src" CACHE PATH "libuv's source folder")

if(NOT EXISTS "${UVGO_LIBUV_SOURCE}")
  execute_process(COMMAND bash "${PROJECT_SOURCE_DIR}/build.sh" fetch)
endif()
if(NOT EXISTS "${UVGO_LIBUV_SOURCE}/include/uv.h")
  message(FATAL_ERROR "${UVGO_LIBUV_SOURCE} has no include/uv.h: set UVGO_LIBUV_SOURCE to a libuv release")
endif()

# Go links position-independent executables on several systems.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# CMake 4 otherwise refuses the minimum version that libuv 1.44 declares.
set(CMAKE_POLICY_VERSION_MINIMUM 3.5)

add_subdirectory("${UVGO_LIBUV_SOURCE}" libuv EXCLUDE_FROM_ALL)
set_target_properties(uv_a PROPERTIES EXCLUDE_FROM_ALL OFF)

# libuv 1.44 calls its archive libuv_a.a, and -luv would then take the system's library.
install(FILES "$<TARGET_FILE:uv_a>" DESTINATION lib RENAME libuv.a)
install(DIRECTORY "${UVGO_LIBUV_SOURCE}/include/" DESTINATION include)
install(FILES "${UVGO_LIBUV_SOURCE}/LICENSE" DESTINATION .)
