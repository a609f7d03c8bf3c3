/* A library to preload into stagedb, which makes one of its steps on the disk go wrong.
 *
 *   FAULT_STEP=N     the step to fail at, counted from 1
 *   FAULT_KIND=kill  dies there as by kill -9; otherwise the disk is full from there on
 *
 * It creates the file "fault-happened" when it strikes. Children are left alone. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static long steps_left;
static bool kills;

__attribute__((constructor)) static void read_settings(void) {
    const char *step = getenv("FAULT_STEP");
    const char *kind = getenv("FAULT_KIND");
    steps_left = step != NULL ? strtol(step, NULL, 10) : 0;
    kills = kind != NULL && strcmp(kind, "kill") == 0;
    unsetenv("LD_PRELOAD");
}

static bool strikes(void) {
    if (--steps_left > 0) {
        return false;
    }
    close(open("fault-happened", O_WRONLY | O_CREAT, 0666));
    if (kills) {
        raise(SIGKILL);
    }
    errno = ENOSPC;
    return true;
}

/* glibc's own names for the parameters are reserved ones. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

ssize_t write(int descriptor, const void *bytes, size_t size) {
    struct stat facts;
    bool is_on_disk =
        fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode) && facts.st_nlink > 0;
    return is_on_disk && strikes() ? -1 : syscall(SYS_write, descriptor, bytes, size);
}

/* SQLite writes each page by itself, and one in eight of them says as much as all. */
ssize_t pwrite64(int descriptor, const void *bytes, size_t size, off64_t offset) {
    static unsigned calls;
    bool is_step = steps_left <= 0 || calls++ % 8 == 0;
    return is_step && strikes() ? -1 : syscall(SYS_pwrite64, descriptor, bytes, size, offset);
}

int fsync(int descriptor) {
    return strikes() ? -1 : (int)syscall(SYS_fsync, descriptor);
}

int fdatasync(int descriptor) {
    return strikes() ? -1 : (int)syscall(SYS_fdatasync, descriptor);
}

int rename(const char *from, const char *to) {
    return strikes() ? -1 : renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int mkdir(const char *path, mode_t mode) {
    return access(path, F_OK) != 0 && strikes() ? -1 : mkdirat(AT_FDCWD, path, mode);
}

int unlink(const char *path) {
    return kills && strikes() ? -1 : unlinkat(AT_FDCWD, path, 0);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
