"""Functions from values to Dash components and figures."""
