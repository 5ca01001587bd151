/* browser.h - shows a page on the user's desktop. */
#pragma once

/* Does nothing where there is no display or no xdg-open, so print the link as well. */
void browser_open(const char *url);
