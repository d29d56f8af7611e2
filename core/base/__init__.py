"""What every layer uses: errors, array types, settings, registries and the parallel map."""
