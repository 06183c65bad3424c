"""One server process: a thin shell around the rules and the store, which keeps nothing it cannot lose."""
