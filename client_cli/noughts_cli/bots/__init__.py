"""`noughts bot`: checks, matches and hosts a bot that someone has written. Their code runs only in `child`."""
