/* wal.c - finds damage in the middle of a write-ahead log.
 *
 * SQLite takes the first bad frame of a WAL for a write that a crash cut short, and silently drops
 * all that follows. If a later commit was synced, that would forget orders and sell them again.
 * The layout is that of https://www.sqlite.org/fileformat2.html#the_write_ahead_log. */
#include "journal/sqlite/file.h"

#include "base/memory.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SECTOR_BYTES = 512, PAGE_BYTES_MIN = 512, PAGE_BYTES_MAX = 65536 };
enum { MAGIC = 0x377f0682, MAGIC_BIG_ENDIAN = 1 };

/* All of these fields are big-endian. */
struct wal_header {
    uint32_t magic, version, page_bytes, checkpoints, salt[2], sum[2];
};

struct wal_frame {
    uint32_t page_number, commit, salt[2], sum[2], page[PAGE_BYTES_MAX / sizeof(uint32_t)];
};

struct damage {
    int64_t offset; /* Or -1 if there is none. */
    uint32_t salt;  /* Changes each time that the WAL starts again. */
};

static void add_up(uint32_t sum[2], const uint32_t *words, size_t bytes, bool big_endian)
{
    for (size_t i = 0; i < bytes / sizeof *words; i += 2) {
        sum[0] += (big_endian ? be32toh(words[i]) : le32toh(words[i])) + sum[1];
        sum[1] += (big_endian ? be32toh(words[i + 1]) : le32toh(words[i + 1])) + sum[0];
    }
}

/* Compares the running sum with the stored one, and carries on from the stored one. */
static bool settle(uint32_t sum[2], const uint32_t stored[2])
{
    bool agreed = sum[0] == be32toh(stored[0]) && sum[1] == be32toh(stored[1]);
    sum[0] = be32toh(stored[0]);
    sum[1] = be32toh(stored[1]);
    return agreed;
}

/* A good frame straight after a commit was written only once that commit had been synced. So no
 * crash can explain a bad frame before it. */
static int64_t find_bad_frame(int file, const struct wal_header *header, struct wal_frame *frame)
{
    bool big_endian = (be32toh(header->magic) & MAGIC_BIG_ENDIAN) != 0;
    size_t page_bytes = be32toh(header->page_bytes);
    ssize_t frame_bytes = (ssize_t)(offsetof(struct wal_frame, page) + page_bytes);
    uint32_t sum[2] = {be32toh(header->sum[0]), be32toh(header->sum[1])};
    int64_t first_bad = -1;
    bool after_commit = false;

    for (int64_t offset = sizeof *header;
         pread(file, frame, (size_t)frame_bytes, offset) == frame_bytes; offset += frame_bytes) {
        uint32_t position[2] = {frame->page_number, frame->commit};
        add_up(sum, position, sizeof position, big_endian);
        add_up(sum, frame->page, page_bytes, big_endian);
        bool current = memcmp(frame->salt, header->salt, sizeof frame->salt) == 0;
        bool good = settle(sum, frame->sum) && current;
        if (good && after_commit && first_bad >= 0)
            return first_bad;
        if (!good && first_bad < 0)
            first_bad = offset;

        /* A power cut can leave an old commit mark in a frame header that spans two sectors. */
        bool whole =
            (size_t)offset % SECTOR_BYTES + offsetof(struct wal_frame, page) <= SECTOR_BYTES;
        after_commit = frame->commit != 0 && (good || (current && whole));
    }
    return -1;
}

static bool header_is_sound(const struct wal_header *header)
{
    uint32_t words[offsetof(struct wal_header, sum) / sizeof(uint32_t)];
    memcpy(words, header, sizeof words);
    uint32_t magic = be32toh(header->magic);
    uint32_t page_bytes = be32toh(header->page_bytes);
    uint32_t sum[2] = {0};
    add_up(sum, words, sizeof words, (magic & MAGIC_BIG_ENDIAN) != 0);
    return settle(sum, header->sum) && (magic | MAGIC_BIG_ENDIAN) == (MAGIC | MAGIC_BIG_ENDIAN) &&
           page_bytes >= PAGE_BYTES_MIN && page_bytes <= PAGE_BYTES_MAX;
}

static struct damage find_damage(int file)
{
    struct wal_header header;
    struct wal_frame *frame = memory_new(sizeof *frame);
    struct damage damage = {.offset = -1};

    /* The header is synced before any frame is written. */
    if (pread(file, &header, sizeof header, 0) == sizeof header &&
        pread(file, frame, 1, sizeof header) == 1) {
        damage.salt = header.salt[0];
        damage.offset = header_is_sound(&header) ? find_bad_frame(file, &header, frame) : 0;
    }
    free(frame);
    return damage;
}

bool sqlite_wal_check(const char *path, struct error *err)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return errno == ENOENT || error_set(err, "cannot read %s: %s", path, strerror(errno));

    /* A live server can overtake one pass, but damage is found at the same offset twice. */
    struct damage first = find_damage(file);
    struct damage second = first.offset < 0 ? first : find_damage(file);
    close(file);
    if (first.offset < 0 || first.offset != second.offset || first.salt != second.salt)
        return true;
    return error_set(err, "%s is damaged at byte %" PRId64 ", before its last entries", path,
                     first.offset);
}
