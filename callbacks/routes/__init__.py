"""The plain HTTP routes and their guards."""
