"""Tables, settings, mathematics, storage and exports. Nothing here knows about the page."""
