"""TCP, HTTP and WebSocket: the only code that knows a frame."""
