"""Running work in parallel, with progress and a way to stop it."""
