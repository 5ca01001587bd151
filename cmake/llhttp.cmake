# The target llhttp: the system's library, or else the sources in Debian's node-llhttp.
pkg_check_modules(libllhttp QUIET IMPORTED_TARGET libllhttp)
if(libllhttp_FOUND)
  add_library(llhttp INTERFACE)
  target_link_libraries(llhttp INTERFACE PkgConfig::libllhttp)
  return()
endif()

find_path(LLHTTP_SOURCE_DIR llhttp.c PATHS /usr/share/llhttp)
find_path(LLHTTP_INCLUDE_DIR llhttp.h PATHS /usr/share/include/llhttp)
if(NOT LLHTTP_SOURCE_DIR OR NOT LLHTTP_INCLUDE_DIR)
  message(FATAL_ERROR "llhttp 8.1 or later is missing. Install libllhttp-dev or node-llhttp, "
    "or build it from https://github.com/nodejs/llhttp so that pkg-config finds libllhttp.")
endif()

add_library(llhttp STATIC
  ${LLHTTP_SOURCE_DIR}/api.c ${LLHTTP_SOURCE_DIR}/http.c ${LLHTTP_SOURCE_DIR}/llhttp.c)
target_include_directories(llhttp SYSTEM PUBLIC ${LLHTTP_INCLUDE_DIR})
# Without it, llhttp 8 lets a bare CR end a header. Later versions are always strict.
target_compile_definitions(llhttp PUBLIC LLHTTP_STRICT_MODE=1)
