"""Other views of a table: a few good graphs that really differ."""
