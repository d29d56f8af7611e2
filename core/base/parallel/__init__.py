"""Running work on threads or in another process, with progress and a way to stop it."""
