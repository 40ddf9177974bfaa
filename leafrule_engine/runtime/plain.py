"""Stands in for the `cython` module where it is not installed."""

from contextlib import nullcontext

nogil = nullcontext()
