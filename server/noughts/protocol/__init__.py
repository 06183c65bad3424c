"""What goes over the wire: requests in, replies out, and the ways to be refused."""
