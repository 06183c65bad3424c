"""What a node holds for its sockets: copies of stored values, their audiences, and the time."""
