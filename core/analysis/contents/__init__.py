"""What rows hold besides measurements: names, free text, images and embeddings."""
