"""The working behind a tree, for a class."""
