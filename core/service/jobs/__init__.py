"""The jobs of a server: queued fairly, monitored, and run in the background or on Dask."""
