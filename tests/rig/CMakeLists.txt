# What the simulator shares with the unit tests.
add_library(rig_core STATIC EXCLUDE_FROM_ALL act.c memory_store.c)
target_compile_options(rig_core PRIVATE ${warnings})
target_include_directories(rig_core PUBLIC ..)
target_link_libraries(rig_core office)

add_library(rig STATIC EXCLUDE_FROM_ALL rig.c rival.c waiting.c old_sales.c)
target_include_directories(rig PRIVATE ../unit)
target_link_libraries(rig rig_core cmocka)
