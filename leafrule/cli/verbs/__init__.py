"""One module for each verb, with its EXAMPLES, `add_arguments` and `run`."""
