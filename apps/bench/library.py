"""Just enough of libspargo, through ctypes, for the benchmark to call it on NumPy arrays."""

import ctypes
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

ALL_DIMS = -(2**31)

# The values of spg_dtype that NumPy has a dtype for.
DTYPES = {
    "bool": 1,
    "uint8": 2,
    "int8": 3,
    "int16": 4,
    "int32": 5,
    "int64": 6,
    "float16": 7,
    "float32": 9,
    "float64": 10,
    "complex64": 11,
    "complex128": 12,
}


class Error(ctypes.Structure):
    _fields_ = (
        ("status", ctypes.c_int),
        ("system_code", ctypes.c_int),
        ("message", ctypes.c_char * 1016),
    )


class Handle:
    """Something that the library made. It is released when Python drops it."""

    def __init__(self, library: "Library", release: str) -> None:
        self._as_parameter_ = ctypes.c_void_p()
        self._release = library.function(release, None)

    @property
    def result(self) -> object:
        """Pass this where a call writes its result."""
        return ctypes.byref(self._as_parameter_)

    def __del__(self) -> None:
        self._release(self._as_parameter_)


class Tensor(Handle):
    def __init__(self, library: "Library", lender: object = None) -> None:
        super().__init__(library, "spg_tensor_release")
        self._library = library
        self._lender = lender

    @property
    def __array_interface__(self) -> dict[str, object]:
        function = self._library.function
        sizes = ctypes.POINTER(ctypes.c_int64)
        dims = function("spg_tensor_dim", ctypes.c_int)(self)
        code = function("spg_tensor_dtype", ctypes.c_int)(self)
        dtype = np.dtype(function("spg_dtype_name", ctypes.c_char_p)(code).decode())
        strides = function("spg_tensor_strides", sizes)(self)[:dims]
        return {
            "version": 3,
            "typestr": dtype.str,
            "data": (function("spg_tensor_data", ctypes.c_void_p)(self), True),
            "shape": tuple(function("spg_tensor_shape", sizes)(self)[:dims]),
            "strides": tuple(stride * dtype.itemsize for stride in strides),
        }

    def numpy(self) -> NDArray[Any]:
        """A read-only view, which keeps this tensor alive."""
        return np.asarray(self)


class Library:
    """In a call, an int is a C int: wrap other numbers, as in `ctypes.c_int64(n)`."""

    def __init__(self, build: Path, threads: int) -> None:
        self._shared = ctypes.CDLL(str(build / "libspargo.so"))
        self.function("spg_set_num_threads", None)(threads)

    def function(self, name: str, returns: Any) -> Any:
        function = getattr(self._shared, name)
        function.restype = returns
        return function

    def call(self, name: str, *arguments: object) -> None:
        """Calls a function that returns a status, adding its last argument: the error."""
        error = Error()
        if self.function(name, ctypes.c_int)(*arguments, ctypes.byref(error)) != 0:
            raise RuntimeError(f"{name}: {error.message.decode()}")

    def tensor(self, name: str, *arguments: object) -> Tensor:
        """Calls a function whose one result is a tensor."""
        tensor = Tensor(self)
        self.call(name, *arguments, tensor.result)
        return tensor

    def borrow(self, array: NDArray[Any]) -> Tensor:
        """A tensor over a row-major array. Keep it for as long as anything views its memory."""
        if not array.flags.c_contiguous:
            raise ValueError("only a row-major array can be borrowed")
        tensor = Tensor(self, lender=array)
        data = ctypes.c_void_p(array.ctypes.data)
        shape = (ctypes.c_int64 * array.ndim)(*array.shape)
        dtype = DTYPES[array.dtype.name]
        self.call("spg_tensor_borrow", data, dtype, array.ndim, shape, None, tensor.result)
        return tensor
