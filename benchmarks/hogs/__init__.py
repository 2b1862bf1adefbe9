"""What greedy clients, and a long past, cost everybody else."""
