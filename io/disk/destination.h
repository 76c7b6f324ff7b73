/* One file of results that arrive a panel of columns at a time. */
#ifndef SPG_IO_DISK_DESTINATION_H
#define SPG_IO_DISK_DESTINATION_H

#include "io/disk/tiles.h"
#include "io/formats/write.h"

/* Its tiles lie in the file itself if that is a .npy, and else in scratch. It starts zeroed but for
 * its path, its dtype, the tiles' parts and cut, and the writer's options, which name the rows. */
typedef struct spg_destination {
    char path[PATH_MAX];
    spg_dtype dtype;
    spg_writer writer;
    spg_tiles tiles;
} spg_destination;

/* Whether a result in this format has to be in memory to be written. */
bool spg_is_written_whole(const char *path);

/* Creates the file and takes its room on disk. Close it whatever the outcome. */
SPG_MUST_USE spg_status spg_open_destination(spg_destination *self, spg_error *error);

/* Interleaves the stored results, and puts the file in place. The names of the columns are needed
 * only where the tiles lie in scratch. */
SPG_MUST_USE spg_status spg_finish_destination(spg_destination *self, const spg_names *columns,
                                               spg_error *error);
void spg_close_destination(spg_destination *self);

#endif
