/* web_files.h - the files under web/, which the build embeds (cmake/embed.cmake). */
#pragma once

#include "base/slice.h"

/* The bytes of web/`path`, such as "buyer/page.html", for the life of the program; an empty slice
 * if there is no such file. Any thread may call. */
struct slice web_file(const char *path);
