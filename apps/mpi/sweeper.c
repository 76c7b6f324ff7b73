#include "sweeper.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t sweeper;
static FILE *orders;

/* The paths wait in memory until the pipe ends, which it does however the rank dies. */
static _Noreturn void sweep(int descriptor)
{
    setsid(); /* mpirun signals a rank's whole process group */
    signal(SIGTERM, SIG_IGN);
    prctl(PR_SET_NAME, "spargo-sweeper");
    char *paths = NULL;
    size_t size = 0;
    FILE *heard = fdopen(descriptor, "r"), *kept = open_memstream(&paths, &size);
    if (!heard || !kept)
        _exit(EXIT_FAILURE);
    for (int byte; (byte = getc(heard)) != EOF;)
        putc(byte, kept);
    fclose(kept);
    for (size_t at = 0; at < size; at += strlen(paths + at) + 1)
        unlink(paths + at);
    _exit(EXIT_SUCCESS);
}

bool start_sweeper(void)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0 || (sweeper = fork()) < 0)
        return false;
    close(ends[sweeper == 0]);
    if (sweeper == 0)
        sweep(ends[0]);
    orders = fdopen(ends[1], "w");
    return orders != NULL;
}

void remove_on_failure(const char *path)
{
    fwrite(path, 1, strlen(path) + 1, orders);
    fflush(orders);
}

void stop_sweeper(void)
{
    fclose(orders);
    waitpid(sweeper, NULL, 0);
}
