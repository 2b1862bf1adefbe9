"""The line client: sentences out, lines in. It suits pipes, dumb terminals and screen readers."""
