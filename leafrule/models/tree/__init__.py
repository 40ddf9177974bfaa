"""The decision tree as a model."""
