"""The kernels behind rule lists: applying one, and searching for a short one."""
