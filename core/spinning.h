/* Keeping OpenMP's idle threads from spinning against other programs. */
#ifndef SPG_CORE_SPINNING_H
#define SPG_CORE_SPINNING_H

/* Call it before a team of up to `threads` starts. It mostly costs one look at the clock. */
void spg_watch_contention(int threads);

#endif
