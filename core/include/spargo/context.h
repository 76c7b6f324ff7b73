/* The context of a call: how many threads it uses and whom it keeps informed.
 *
 * These settings belong to the calling thread, so threads of one program cannot disturb each other.
 * Callbacks run on that thread. */
#ifndef SPARGO_CONTEXT_H
#define SPARGO_CONTEXT_H

#include <spargo/base.h>

SPG_BEGIN_DECLARATIONS

#define SPG_MAX_THREADS 1024

/* Zero or less restores the default: OMP_NUM_THREADS, else the CPUs that the process may use,
 * within the quota of its control group. */
SPG_API void spg_set_num_threads(int threads);
SPG_API int spg_get_num_threads(void);

/* Hears that `task` is done to `fraction` (0 to 1; negative when unknown). Returning false makes
 * the running call fail with SPG_ERROR_CANCELLED. */
typedef bool (*spg_progress_fn)(const char *task, double fraction, void *listener);
SPG_API void spg_set_progress_callback(spg_progress_fn callback, void *listener);

/* Hears each choice made on the caller's behalf, as a phrase: "weights from column 3". */
typedef void (*spg_note_fn)(const char *note, void *listener);
SPG_API void spg_set_note_callback(spg_note_fn callback, void *listener);

SPG_END_DECLARATIONS

#endif
