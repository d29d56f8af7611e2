"""What outlives a request: uploads, shared views and the stage cache."""
