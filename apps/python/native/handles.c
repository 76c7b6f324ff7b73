#include "handles.h"

#include "buffer.h"

static PyTypeObject *tensor_base, *tensor_class;

void *wrong_type(const char *wanted, PyObject *object)
{
    PyObject *name = PyType_GetName(Py_TYPE(object));
    if (name)
        PyErr_Format(PyExc_TypeError, "expected %s, not %U", wanted, name);
    Py_XDECREF(name);
    return NULL;
}

const tensor_object *as_tensor(PyObject *object)
{
    return Py_IS_TYPE(object, tensor_class) || PyObject_TypeCheck(object, tensor_base)
               ? (tensor_object *)object
               : NULL;
}

static PyObject *wrap_tensor(PyTypeObject *type, spg_tensor *dense, spg_sparse *sparse)
{
    tensor_object *self = (tensor_object *)PyType_GenericAlloc(type, 0);
    if (!self) {
        spg_tensor_release(dense);
        spg_sparse_release(sparse);
        return NULL;
    }
    self->dense = dense;
    self->sparse = sparse;
    return &self->base;
}

PyObject *wrap_dense(spg_tensor *dense)
{
    return wrap_tensor(tensor_class, dense, NULL);
}

PyObject *wrap_sparse(spg_sparse *sparse)
{
    return wrap_tensor(tensor_class, NULL, sparse);
}

const spg_tensor *unwrap_dense(PyObject *object)
{
    const tensor_object *self = as_tensor(object);
    if (!self)
        return wrong_type("a Tensor", object);
    if (!self->dense)
        PyErr_SetString(PyExc_TypeError, "expected a dense tensor; call to_dense() on this one");
    return self->dense;
}

const spg_sparse *unwrap_sparse(PyObject *object)
{
    const tensor_object *self = as_tensor(object);
    if (!self)
        return wrong_type("a sparse Tensor", object);
    if (!self->sparse)
        PyErr_SetString(PyExc_TypeError, "expected a sparse tensor; call to_sparse() on this one");
    return self->sparse;
}

/* TensorBase(other) shares the other's handle. Subclasses make their instances this way. */
static PyObject *tensor_new(PyTypeObject *type, PyObject *arguments, PyObject *Py_UNUSED(keywords))
{
    tensor_object *other;
    if (!PyArg_ParseTuple(arguments, "O!", tensor_base, &other))
        return NULL;
    return other->dense ? wrap_tensor(type, spg_tensor_retain(other->dense), NULL)
                        : wrap_tensor(type, NULL, spg_sparse_retain(other->sparse));
}

static void tensor_dealloc(tensor_object *self)
{
    PyTypeObject *type = Py_TYPE(&self->base);
    spg_tensor_release(self->dense);
    spg_sparse_release(self->sparse);
    ((freefunc)PyType_GetSlot(type, Py_tp_free))(self);
    Py_DECREF(type);
}

static PyObject *tuple_of(const int64_t *numbers, int count)
{
    PyObject *tuple = PyTuple_New(count);
    for (int i = 0; tuple && i < count; i++) {
        PyObject *number = PyLong_FromLongLong(numbers[i]);
        if (!number || PyTuple_SetItem(tuple, i, number) < 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

static PyObject *get_ndim(PyObject *object, void *Py_UNUSED(closure))
{
    const tensor_object *self = (tensor_object *)object;
    return PyLong_FromLong(self->dense ? spg_tensor_dim(self->dense)
                                       : spg_sparse_dim(self->sparse));
}

static PyObject *get_shape(PyObject *object, void *Py_UNUSED(closure))
{
    const tensor_object *self = (tensor_object *)object;
    return self->dense ? tuple_of(spg_tensor_shape(self->dense), spg_tensor_dim(self->dense))
                       : tuple_of(spg_sparse_shape(self->sparse), spg_sparse_dim(self->sparse));
}

static PyObject *get_dtype(PyObject *object, void *Py_UNUSED(closure))
{
    const tensor_object *self = (tensor_object *)object;
    return PyLong_FromLong(self->dense ? spg_tensor_dtype(self->dense)
                                       : spg_sparse_dtype(self->sparse));
}

static PyObject *get_is_dense(PyObject *object, void *Py_UNUSED(closure))
{
    return PyBool_FromLong(((tensor_object *)object)->dense != NULL);
}

static PyObject *get_is_cuda(PyObject *object, void *Py_UNUSED(closure))
{
    const tensor_object *self = (tensor_object *)object;
    const spg_tensor *elements = self->dense ? self->dense : spg_sparse_values(self->sparse);
    return PyBool_FromLong(spg_tensor_device(elements) == SPG_DEVICE_CUDA);
}

static PyObject *get_strides(PyObject *object, void *Py_UNUSED(closure))
{
    const spg_tensor *dense = unwrap_dense(object);
    return dense ? tuple_of(spg_tensor_strides(dense), spg_tensor_dim(dense)) : NULL;
}

static PyObject *get_address(PyObject *object, void *Py_UNUSED(closure))
{
    const spg_tensor *dense = unwrap_dense(object);
    return dense ? PyLong_FromVoidPtr((void *)spg_tensor_data(dense)) : NULL;
}

static PyGetSetDef TENSOR_FACTS[] = {
    {"ndim", .get = get_ndim, .doc = "The number of dims."},
    {"is_cuda", .get = get_is_cuda, .doc = "Whether it is on the GPU."},
    {"_shape", .get = get_shape},
    {"_dtype_code", .get = get_dtype},
    {"_is_dense", .get = get_is_dense},
    {"_strides", .get = get_strides},
    {"_address", .get = get_address},
    {0},
};

bool add_tensor_type(PyObject *module)
{
    PyType_Slot slots[] = {
        {Py_tp_new, tensor_new},
        {Py_tp_dealloc, tensor_dealloc},
        {Py_tp_getset, TENSOR_FACTS},
        {Py_bf_getbuffer, lend_buffer},
        {Py_bf_releasebuffer, end_buffer_loan},
        {0},
    };
    PyType_Spec spec = {"spargo._native.TensorBase", sizeof(tensor_object), 0,
                        Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots};
    tensor_class = tensor_base = (PyTypeObject *)PyType_FromSpec(&spec);
    return tensor_base && PyModule_AddType(module, tensor_base) == 0;
}

PyObject *set_tensor_class(PyObject *Py_UNUSED(module), PyObject *subclass)
{
    if (!PyType_Check(subclass) || !PyType_IsSubtype((PyTypeObject *)subclass, tensor_base))
        return wrong_type("a subclass of TensorBase", subclass);
    tensor_class = (PyTypeObject *)Py_NewRef(subclass);
    Py_RETURN_NONE;
}

/* The other handles stay inside the package, so capsules are enough for them. */
static const char GRAPH[] = "spg_graph", NAMES[] = "spg_names", PROPAGATOR[] = "spg_propagator",
                  JOB[] = "spg_job", TYPED[] = "spg_typed_graph", TABLE[] = "spg_table";

static void release_handle(const char *kind, void *handle)
{
    if (kind == GRAPH)
        spg_graph_release(handle);
    else if (kind == PROPAGATOR)
        spg_propagator_release(handle);
    else if (kind == TYPED)
        spg_typed_graph_release(handle);
    else if (kind == TABLE)
        spg_table_release(handle);
    else if (kind == NAMES)
        spg_names_release(handle);
    else
        spg_job_release(handle), free(handle);
}

static void release_capsule(PyObject *capsule)
{
    const char *kind = PyCapsule_GetName(capsule);
    release_handle(kind, PyCapsule_GetPointer(capsule, kind));
}

static PyObject *wrap_handle(const char *kind, void *handle)
{
    PyObject *capsule = PyCapsule_New(handle, kind, release_capsule);
    if (!capsule)
        release_handle(kind, handle);
    return capsule;
}

PyObject *wrap_graph(spg_graph *graph)
{
    return wrap_handle(GRAPH, graph);
}

PyObject *wrap_typed(spg_typed_graph *graph)
{
    return wrap_handle(TYPED, graph);
}

PyObject *wrap_names(spg_names *names)
{
    return wrap_handle(NAMES, names);
}

PyObject *wrap_propagator(spg_propagator *propagator)
{
    return wrap_handle(PROPAGATOR, propagator);
}

PyObject *wrap_job(spg_job *job)
{
    return wrap_handle(JOB, job);
}

PyObject *wrap_table(spg_table *table)
{
    return wrap_handle(TABLE, table);
}

const spg_table *unwrap_table(PyObject *object)
{
    return PyCapsule_GetPointer(object, TABLE);
}

const spg_graph *unwrap_graph(PyObject *object)
{
    return PyCapsule_GetPointer(object, GRAPH);
}

const spg_typed_graph *unwrap_typed(PyObject *object)
{
    return PyCapsule_GetPointer(object, TYPED);
}

const spg_names *unwrap_names(PyObject *object)
{
    return PyCapsule_GetPointer(object, NAMES);
}

const spg_propagator *unwrap_propagator(PyObject *object)
{
    return PyCapsule_GetPointer(object, PROPAGATOR);
}

spg_job *unwrap_job(PyObject *object)
{
    return PyCapsule_GetPointer(object, JOB);
}
