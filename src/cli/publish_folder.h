/* publish_folder.h - the folder that goes to a static host. It may be served while it is written:
 * each file appears whole, and none is ever removed. */
#pragma once

#include "sale/definition.h"

/* Writes a sale's assets, then its page, then the host's rules, and prints each path. `api` is the
 * origin of the buyers' port. Says on stderr why it failed. */
bool publish_folder_write(const char *root, struct slice sale, const struct definition *definition,
                          const char *api);
