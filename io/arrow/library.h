/* Apache Arrow's library decodes and encodes Parquet and Arrow IPC files. A native build reaches it
 * through the plug-in of io/arrow/plugin/, and the Python package through PyArrow. */
#ifndef SPG_IO_ARROW_LIBRARY_H
#define SPG_IO_ARROW_LIBRARY_H

#include <spargo/arrow.h>

SPG_BEGIN_DECLARATIONS

typedef enum spg_arrow_format {
    SPG_PARQUET,
    SPG_IPC_FILE,
    SPG_IPC_STREAM
} spg_arrow_format;

typedef struct spg_arrow_request {
    const char *path;
    spg_arrow_format format;
    const int *columns; /* their positions, ascending; with none, only the schema is wanted */
    int column_count;
    int64_t batch_rows; /* where the file does not decide that */
    bool uses_threads;
} spg_arrow_request;

enum {
    SPG_ARROW_INTERFACE = 1
};

/* A failure leaves the library's own words in `complaint`. */
typedef struct spg_arrow_complaint {
    char text[400];
} spg_arrow_complaint;

typedef struct spg_arrow_library {
    int interface;
    /* The stream has validated each batch, since a damaged file may hold any offsets. */
    bool (*read)(const spg_arrow_request *request, struct ArrowArrayStream *batches,
                 spg_arrow_complaint *complaint);
    /* It may take over the stream, and leaves the descriptor open. */
    bool (*write)(int descriptor, spg_arrow_format format, struct ArrowArrayStream *batches,
                  spg_arrow_complaint *complaint);
} spg_arrow_library;

/* Fails, and says how to get the library, where it is absent. */
typedef spg_status spg_arrow_loader(const spg_arrow_library **library, spg_error *error);

/* It opens the plug-in, unless the Python package has put its own function here. */
extern spg_arrow_loader *spg_load_arrow;

SPG_END_DECLARATIONS

#endif
