"""The panels under the two views, one file a tab."""
