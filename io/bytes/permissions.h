/* Passing a file's owner and permissions on to the file that replaces it. */
#ifndef SPG_IO_BYTES_PERMISSIONS_H
#define SPG_IO_BYTES_PERMISSIONS_H

#include <sys/stat.h>

/* Gives a file of mode 0600 the owner, group, access control list and mode of `model`, whose status
 * is `facts`. Where the process may not do all of that, nobody gains access by what is left. */
void spg_copy_permissions(int descriptor, const char *model, const struct stat *facts);

#endif
