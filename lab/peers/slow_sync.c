/* LD_PRELOAD this to give every fsync and fdatasync the 2 ms that a cloud disk takes. */
#include <sys/syscall.h>
#include <unistd.h>

static int slowly(long call, int file)
{
    usleep(2000);
    return (int)syscall(call, file);
}

int fsync(int fd)
{
    return slowly(SYS_fsync, fd);
}

int fdatasync(int fildes)
{
    return slowly(SYS_fdatasync, fildes);
}
