#include "buffer.h"

#include "events.h"
#include "handles.h"

/* The struct module's codes. It has none for bfloat16. */
static char *const FORMATS[] = {
    [SPG_BOOL] = "?",       [SPG_UINT8] = "B",       [SPG_INT8] = "b",
    [SPG_INT16] = "h",      [SPG_INT32] = "i",       [SPG_INT64] = sizeof(long) == 8 ? "l" : "q",
    [SPG_FLOAT16] = "e",    [SPG_FLOAT32] = "f",     [SPG_FLOAT64] = "d",
    [SPG_COMPLEX64] = "Zf", [SPG_COMPLEX128] = "Zd",
};

static bool asks(int flags, int request)
{
    return (flags & request) == request;
}

/* Why a consumer that passed `flags` cannot have the view; NULL if it can. */
static const char *objection(const Py_buffer *view, int flags)
{
    if (!view->format)
        return "a buffer cannot hold bfloat16; call float() first, or use DLPack";
    if (view->readonly && asks(flags, PyBUF_WRITABLE))
        return "the tensor is read-only";
    const int order = !asks(flags, PyBUF_STRIDES) || asks(flags, PyBUF_C_CONTIGUOUS) ? 'C'
                      : asks(flags, PyBUF_F_CONTIGUOUS)                              ? 'F'
                      : asks(flags, PyBUF_ANY_CONTIGUOUS)                            ? 'A'
                                                                                     : 0;
    return order && !PyBuffer_IsContiguous(view, (char)order) ? "the tensor is not contiguous"
                                                              : NULL;
}

int lend_buffer(PyObject *tensor, Py_buffer *view, int flags)
{
    view->obj = NULL;
    const spg_tensor *dense = unwrap_dense(tensor);
    if (!dense)
        return -1;
    Py_ssize_t *geometry = PyMem_Calloc(SPG_MAX_DIMS, 2 * sizeof *geometry);
    if (!geometry) {
        PyErr_NoMemory();
        return -1;
    }
    const Py_ssize_t size = (Py_ssize_t)spg_dtype_size(spg_tensor_dtype(dense));
    *view = (Py_buffer){.buf = (void *)spg_tensor_data(dense),
                        .len = spg_tensor_numel(dense) * size,
                        .itemsize = size,
                        .readonly = spg_tensor_is_read_only(dense),
                        .ndim = spg_tensor_dim(dense),
                        .format = FORMATS[spg_tensor_dtype(dense)],
                        .shape = geometry,
                        .strides = geometry + SPG_MAX_DIMS,
                        .internal = geometry};
    for (int dim = 0; dim < view->ndim; dim++) {
        view->shape[dim] = spg_tensor_shape(dense)[dim];
        view->strides[dim] = spg_tensor_strides(dense)[dim] * size;
    }
    const char *refusal = spg_tensor_device(dense) == SPG_DEVICE_CPU
                              ? objection(view, flags)
                              : "the tensor is on the GPU; call cpu() first";
    if (refusal) {
        PyErr_SetString(PyExc_BufferError, refusal);
        PyMem_Free(geometry);
        return -1;
    }
    if (!asks(flags, PyBUF_FORMAT))
        view->format = NULL;
    if (!asks(flags, PyBUF_STRIDES))
        view->strides = NULL;
    if (!asks(flags, PyBUF_ND)) {
        view->shape = NULL;
        view->ndim = 1;
    }
    view->obj = Py_NewRef(tensor);
    return 0;
}

void end_buffer_loan(PyObject *Py_UNUSED(tensor), Py_buffer *view)
{
    PyMem_Free(view->internal);
}

/* The last view may go on any thread, and even after Python has. */
static void return_buffer(void *view)
{
    if (!Py_IsInitialized())
        return;
    const PyGILState_STATE state = PyGILState_Ensure();
    PyBuffer_Release(view);
    PyMem_Free(view);
    PyGILState_Release(state);
}

/* On success the tensor owns the view. */
static spg_tensor *tensor_over(Py_buffer *view, spg_dtype dtype)
{
    if (view->ndim > SPG_MAX_DIMS)
        return refuse("the array has more dims than a tensor can");
    if ((size_t)view->itemsize != spg_dtype_size(dtype))
        return refuse("the array's elements do not have the dtype's size");
    int64_t shape[SPG_MAX_DIMS], strides[SPG_MAX_DIMS];
    for (int dim = 0; dim < view->ndim; dim++) {
        const bool is_stepped = view->shape[dim] > 1 && view->len > 0;
        if (is_stepped && view->strides[dim] % view->itemsize != 0)
            return refuse("the array's strides are not whole elements");
        shape[dim] = view->shape[dim];
        strides[dim] =
            is_stepped || view->strides[dim] > 0 ? view->strides[dim] / view->itemsize : 1;
    }
    spg_borrow_options options = SPG_BORROW_OPTIONS_INIT;
    options.strides = strides;
    options.read_only = view->readonly;
    options.release = return_buffer;
    options.owner = view;
    spg_tensor *dense;
    spg_error error;
    if (spg_tensor_borrow(view->buf, dtype, view->ndim, shape, &options, &dense, &error))
        return raise_error(&error);
    return dense;
}

PyObject *borrow_buffer(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *lender;
    int dtype;
    if (!PyArg_ParseTuple(arguments, "Oi", &lender, &dtype))
        return NULL;
    Py_buffer *view = PyMem_Calloc(1, sizeof *view);
    if (!view)
        return PyErr_NoMemory();
    spg_tensor *dense = NULL;
    if (PyObject_GetBuffer(lender, view, PyBUF_STRIDES) == 0)
        dense = tensor_over(view, dtype);
    if (dense)
        return wrap_dense(dense);
    return_buffer(view);
    return NULL;
}
