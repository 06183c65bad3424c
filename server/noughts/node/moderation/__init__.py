"""What keeps strangers civil: reports, blocks, blocked words, and the memory of who has failed to move."""
