"""The command line. With main.py, it is the only part of leafrule that prints."""
