/* deadlines.h - things that all wait equally long. They fall due in the order in which they joined,
 * so a list does the work of a timer each. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Zeroed, it is in no list. */
struct http_deadline {
    struct http_deadline *earlier, *later;
    uint64_t due_ms;
};

struct http_deadlines {
    struct http_deadline ends;
    uint64_t wait_ms;
};

static inline void http_deadlines_start(struct http_deadlines *list, int64_t wait_ms)
{
    *list = (struct http_deadlines){{&list->ends, &list->ends, 0}, (uint64_t)wait_ms};
}

static inline void http_deadline_clear(struct http_deadline *deadline)
{
    if (deadline->later == NULL)
        return;
    deadline->earlier->later = deadline->later;
    deadline->later->earlier = deadline->earlier;
    deadline->later = NULL;
}

static inline void http_deadline_set(struct http_deadline *deadline, struct http_deadlines *list,
                                     uint64_t now_ms)
{
    http_deadline_clear(deadline);
    *deadline = (struct http_deadline){list->ends.earlier, &list->ends, now_ms + list->wait_ms};
    deadline->earlier->later = deadline;
    list->ends.earlier = deadline;
}
