"""Where rooms are kept, as bytes that the store does not look into."""
