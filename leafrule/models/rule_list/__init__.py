"""The ordered list of rules as a model."""
