"""Growing a tree: its state, and the kernels that score and divide a node."""
