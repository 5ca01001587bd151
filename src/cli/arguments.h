/* arguments.h - keeps passwords out of the list of processes, which every user can read. */
#pragma once

/* Gives a copy that lasts as long as the process, and blanks each URL with a password in `argv`. */
char **arguments_conceal(int argc, char **argv);
