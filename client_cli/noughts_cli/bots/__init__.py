"""`noughts bot`: checks, matches, ranks and hosts a bot that someone has written. Their code runs only in `child`."""
