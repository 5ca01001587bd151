# The lab is a program of its own, and is never installed. See docs/lab.md.
file(GLOB sources CONFIGURE_DEPENDS *.c strategies/*.c)
add_executable(lab ${sources})
target_include_directories(lab PRIVATE .)
target_compile_options(lab PRIVATE ${warnings})
target_link_libraries(lab gate PkgConfig::libpq PkgConfig::hiredis)

add_library(slow_sync MODULE peers/slow_sync.c)
target_compile_options(slow_sync PRIVATE ${warnings})

# With the distribution's Go libraries, so that nothing is downloaded.
set(go_source ${CMAKE_CURRENT_SOURCE_DIR}/peers/go_redis.go)
add_custom_command(OUTPUT go_redis DEPENDS ${go_source} VERBATIM
  COMMAND ${CMAKE_COMMAND} -E env GO111MODULE=off GOPATH=/usr/share/gocode
    go build -o go_redis ${go_source})
add_custom_target(peers DEPENDS go_redis)
add_dependencies(peers onsale lab slow_sync load)
