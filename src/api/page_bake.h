/* page_bake.h - makes a sale's page as one file. Knows nothing of requests. Any thread. */
#pragma once

#include "sale/definition.h"

struct baked_page {
    struct buffer html;
    struct buffer gzipped;
    struct buffer policy; /* The Content-Security-Policy that allows its script and style. */
    struct buffer etag;   /* With its quotes. */
};

/* The same name and definition always give the same bytes. Keeps neither. */
struct baked_page page_bake(struct slice sale, const struct definition *definition);
void baked_page_free(struct baked_page *page);
