"""What a server holds: stored tables and views, the stage cache, and running jobs."""
