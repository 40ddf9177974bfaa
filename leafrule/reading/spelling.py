"""The names that the writers take from `leafrule_engine.data.spelling`."""

from leafrule_engine.data.spelling import is_number, read_date, read_number

__all__ = ["is_number", "read_date", "read_number"]
