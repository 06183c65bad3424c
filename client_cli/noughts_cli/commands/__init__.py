"""Options and help, a file for each group of commands. Each imports its flow as it runs, so all start quickly."""
