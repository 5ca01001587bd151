/* faulty_disk.c - preloaded into a server, it makes the disk misbehave for as long as a file of the
 * fault's name is in the folder $FAULTY_DISK. See disk.js. */
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { POLL_US = 1000 };

static int folder = -1;

__attribute__((constructor)) static void open_folder(void)
{
    const char *path = getenv("FAULTY_DISK");
    if (path != NULL)
        folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

static bool has_fault(const char *name)
{
    return faccessat(folder, name, F_OK, 0) == 0;
}

static int sync_by(long call, int file)
{
    while (has_fault("stalled")) {
        mkdirat(folder, "waiting", S_IRWXU);
        usleep(POLL_US);
    }
    if (has_fault("failing")) {
        errno = EIO;
        return -1;
    }
    return (int)syscall(call, file);
}

/* The C library declares these with parameter names that only it may use. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

int fsync(int file)
{
    return sync_by(SYS_fsync, file);
}

int fdatasync(int file)
{
    return sync_by(SYS_fdatasync, file);
}

ssize_t pwrite64(int file, const void *bytes, size_t size, off64_t offset)
{
    if (has_fault("full")) {
        errno = ENOSPC;
        return -1;
    }
    return syscall(SYS_pwrite64, file, bytes, size, offset);
}

ssize_t pwrite(int file, const void *bytes, size_t size, off_t offset)
{
    return pwrite64(file, bytes, size, offset);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
