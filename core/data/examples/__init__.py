"""Built-in tables and case studies."""
