"""`gamenight history`: all that a club has played, as files to keep and to post."""
