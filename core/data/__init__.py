"""Reading a file or a frame into a `Table`, and deciding what each column is."""
