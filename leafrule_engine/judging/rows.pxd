cimport cython
from leafrule_engine.runtime cimport native

@cython.locals(length=Py_ssize_t, size=Py_ssize_t)
cpdef tuple split(fold_of, int fold)

@cython.locals(length=Py_ssize_t, size=Py_ssize_t)
cpdef gather(column, rows)

@cython.locals(size=Py_ssize_t, total=double, net=double, absolute=double, squared=double, error=double)
cpdef tuple sum_errors(actual, predicted, weights)

@cython.locals(size=Py_ssize_t)
cpdef widened(labels)

@cython.locals(size=Py_ssize_t)
cpdef tuple weigh_class(labels, Py_ssize_t classes, Py_ssize_t positive, weights)
