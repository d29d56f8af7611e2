"""The public Python functions, and the objects that they return."""
