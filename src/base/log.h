/* log.h - one line on standard error for each thing that an operator should know. Any thread.
 * Control characters are replaced, so that nobody's text can forge a line. */
#pragma once

enum log_level { LOG_LEVEL_INFO, LOG_LEVEL_WARNING, LOG_LEVEL_ERROR };

/* Drops lines below `level`. Call it before starting threads. */
void log_set_level(enum log_level level);

/* Makes each line a JSON object. Call it before starting threads. */
void log_use_json(void);

/* By level, and ending with NULL. */
extern const char *const log_level_names[];

void log_write(enum log_level level, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define log_info(...) log_write(LOG_LEVEL_INFO, __VA_ARGS__)
#define log_warning(...) log_write(LOG_LEVEL_WARNING, __VA_ARGS__)
#define log_error(...) log_write(LOG_LEVEL_ERROR, __VA_ARGS__)
