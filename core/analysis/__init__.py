"""Choosing settings, and asking of a graph what is stable and what sets rows apart."""
