"""A model as a program that runs without leafrule: an SQL query, or a Python module."""
