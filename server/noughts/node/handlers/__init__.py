"""One socket's conversation: what each request does, and in what order."""
