"""One reader for each format. Each gives a sheet of cells that are yet to be interpreted."""
