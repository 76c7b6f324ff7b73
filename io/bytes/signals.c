/* A signal mask would not do: it holds for one thread, and any other thread, such as an idle one of
 * OpenMP, would take the signal and end the process. */
#include "io/bytes/signals.h"

#include "core/base.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static const int SIGNALS[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct sigaction saved[SPG_COUNT_OF(SIGNALS)];
static atomic_bool deferring, pending[NSIG];

static void raise_if_pending(int number)
{
    if (atomic_exchange(&pending[number], false))
        kill(getpid(), number);
}

/* On another thread, this may still be running when the signals have been resumed. */
static void record_signal(int number)
{
    pending[number] = true;
    if (!deferring)
        raise_if_pending(number);
}

static void lock(void)
{
    pthread_mutex_lock(&mutex);
}

static void unlock(void)
{
    pthread_mutex_unlock(&mutex);
}

/* A child must inherit neither the handler nor a locked mutex. */
static void make_forks_wait(void)
{
    pthread_atfork(lock, unlock, unlock);
}

void spg_defer_signals(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_forks_wait);
    lock();
    deferring = true;
    const struct sigaction recording = {.sa_handler = record_signal,
                                        .sa_flags = SA_RESTART | SA_ONSTACK};
    for (size_t i = 0; i < SPG_COUNT_OF(SIGNALS); i++)
        if (sigaction(SIGNALS[i], NULL, &saved[i]) == 0 && saved[i].sa_handler != SIG_IGN)
            sigaction(SIGNALS[i], &recording, NULL);
}

void spg_resume_signals(void)
{
    for (size_t i = 0; i < SPG_COUNT_OF(SIGNALS); i++)
        sigaction(SIGNALS[i], &saved[i], NULL);
    deferring = false;
    unlock();
    for (size_t i = 0; i < SPG_COUNT_OF(SIGNALS); i++)
        raise_if_pending(SIGNALS[i]);
}
