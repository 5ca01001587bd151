#include "cli/doctor/checks.h"
#include "cli/plan/quantity.h"

#include "base/buffer.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/timex.h>

enum {
    USUAL_FILES = 65536,
    KEPT_FILES = 2304, /* About the most that a server keeps for its admin port, store and sinks. */
    USUAL_BACKLOG = 4096,
    BACKLOG_MAX = 65535, /* What the server asks for. */
};

void check_file_limit(struct findings *findings, const char *whose, int64_t limit, int64_t crowd)
{
    /* Up to an eighth more, since some connections are kept for buyers who have an order. */
    int64_t wanted = crowd > 0 ? crowd + crowd / 8 + MIN(crowd + 256, KEPT_FILES) : USUAL_FILES;
    enum grade grade = limit >= wanted ? GRADE_OK : GRADE_WARNING;
    if (limit < crowd)
        grade = GRADE_FAULT;
    char mend[256];
    snprintf(mend, sizeof mend,
             "Set LimitNOFILE=%" PRId64 " in the systemd unit, or `ulimit -Hn` as root, and "
             "restart the server. The sysctl fs.nr_open must be as high",
             wanted);
    findings_add(findings, "files", grade, mend, "%s may open %s files; %s %s", whose,
                 SHOW((double)limit), crowd > 0 ? "this crowd wants" : "a modest sale wants",
                 SHOW((double)wanted));
}

static bool read_sysctl(const char *sysctls, const char *name, uint64_t *value)
{
    struct buffer path = {0};
    buffer_add_format(&path, "%s/", sysctls);
    for (const char *at = name; *at != '\0'; at++)
        buffer_add_byte(&path, *at == '.' ? '/' : (uint8_t)*at);
    FILE *file = fopen(buffer_text(&path), "re");
    buffer_free(&path);
    if (file == NULL)
        return false;
    char line[32];
    struct slice text = {line, fread(line, 1, sizeof line, file)};
    fclose(file);
    return slice_to_number(slice_cut(&text, '\n'), INT64_MAX, value);
}

static void check_sysctl(struct findings *findings, const char *sysctls, const char *name,
                         int64_t wanted)
{
    char mend[256];
    snprintf(mend, sizeof mend,
             "sysctl -w %s=%" PRId64 ", keep it in /etc/sysctl.d, and restart the server", name,
             wanted);
    uint64_t value = 0;
    if (read_sysctl(sysctls, name, &value))
        findings_add(findings, "backlog", (int64_t)value >= wanted ? GRADE_OK : GRADE_WARNING, mend,
                     "%s is %" PRIu64 " on this machine; it should be %" PRId64 " or more", name,
                     value, wanted);
    else
        findings_add(findings, "backlog", GRADE_UNCHECKED, mend, "%s cannot be read here", name);
}

/* A connection that finds a full queue is tried again a second later, so this only ever warns. */
void check_backlog(struct findings *findings, const char *sysctls, int64_t crowd)
{
    int64_t wanted = crowd > 0 ? MIN(crowd, BACKLOG_MAX) : USUAL_BACKLOG;
    check_sysctl(findings, sysctls, "net.core.somaxconn", wanted);
    check_sysctl(findings, sysctls, "net.ipv4.tcp_max_syn_backlog", wanted);
    check_sysctl(findings, sysctls, "net.ipv4.tcp_syncookies", 1);

    /* It exists only where a firewall tracks connections. Closed ones linger in its table. */
    const char *tracking = "net.netfilter.nf_conntrack_max";
    uint64_t tracked = 0;
    if (read_sysctl(sysctls, tracking, &tracked))
        check_sysctl(findings, sysctls, tracking, crowd > 0 ? 2 * crowd : USUAL_FILES);
}

void check_clock_state(struct findings *findings, int state)
{
    if (state < 0)
        findings_add(findings, "clock", GRADE_UNCHECKED, "Run `timedatectl` on the host",
                     "the kernel does not say whether this machine's clock is synchronised");
    else
        findings_add(findings, "clock", state == TIME_ERROR ? GRADE_WARNING : GRADE_OK,
                     "A sale opens by the clock: timedatectl set-ntp true, or run chrony",
                     "this machine's clock is %ssynchronised", state == TIME_ERROR ? "not " : "");
}
