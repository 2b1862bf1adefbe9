"""The simulated clients that run inside one worker process."""
