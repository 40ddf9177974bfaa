"""How kernels run: their buffers, the switch between interpreted and compiled, and threads."""
