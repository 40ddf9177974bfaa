"""One reader for each format. Each cuts a table into a `RawTable`, and decides nothing more."""
