"""Examples as typed columns, and what a value means in one."""
