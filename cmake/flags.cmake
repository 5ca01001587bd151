# How each build type compiles. The Makefile uses Release, Asan, Tsan and Coverage.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS ON)

set(warnings -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes
  -Wformat=2 -Wvla)

# Off by default, so that a newer compiler's opinions never stop someone's build.
option(ONSALE_WERROR "Treat warnings in src/ as errors" OFF)
if(ONSALE_WERROR)
  list(APPEND warnings -Werror)
endif()

set(CMAKE_C_FLAGS_RELEASE
  "-O2 -ftree-vectorize -g -fstack-protector-strong -fstack-clash-protection -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2")
set(CMAKE_EXE_LINKER_FLAGS_RELEASE "-Wl,-z,relro,-z,now")
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE ON)

set(sanitized "-O1 -g1 -fno-omit-frame-pointer")
set(CMAKE_C_FLAGS_ASAN "${sanitized} -fsanitize=address,undefined -fno-sanitize-recover=all")
set(CMAKE_C_FLAGS_TSAN "${sanitized} -fsanitize=thread")

# Only the folders that are measured are compiled with `counted`, so the rest keep their speed.
set(CMAKE_C_FLAGS_COVERAGE "-O1")
set(CMAKE_EXE_LINKER_FLAGS_COVERAGE "--coverage")
set(counted "$<$<CONFIG:Coverage>:-O0;--coverage;-fprofile-update=atomic>")

# Linked dynamically, GCC's UBSan ignores log_path, and its ASan refuses a test's LD_PRELOAD.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  set(CMAKE_EXE_LINKER_FLAGS_ASAN "-static-libasan -static-libubsan")
  set(CMAKE_EXE_LINKER_FLAGS_TSAN "-static-libtsan")
endif()
