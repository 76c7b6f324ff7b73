/* Times that are plain numbers do not state their unit, but their size often shows it. */
#ifndef SPG_IO_JOB_TIME_UNITS_H
#define SPG_IO_JOB_TIME_UNITS_H

#include "io/job/job.h"

/* For a window of so many seconds, which takes such times for seconds too. */
spg_status spg_check_seconds(spg_job *job, const spg_column *times, double window);

/* Fails where the times of --at cannot be compared with those of the edges. */
spg_status spg_require_one_clock(spg_job *job, const spg_column *asked, const spg_column *times);

#endif
