"""What a terminal keeps on disk, so that it can be killed at any moment and lose neither a seat nor progress."""
