"""Reading a file or a frame into a table, and deciding what each column is."""
