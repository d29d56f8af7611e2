"""From a table to the points between which distances are measured."""
