/* Keeping SIGINT and similar signals from ending the process in the middle of a few short steps. */
#ifndef SPG_IO_BYTES_SIGNALS_H
#define SPG_IO_BYTES_SIGNALS_H

/* Signals that arrive between the two calls are raised by the second. One thread at a time is
 * between them. */
void spg_defer_signals(void);
void spg_resume_signals(void);

#endif
