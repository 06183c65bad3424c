"""What the commands do: each gets what it needs, hands over to one of the two modes, and has the last word."""
