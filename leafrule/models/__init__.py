"""What is learned: the models, their one interface, and saving them."""
