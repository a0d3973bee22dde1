// Does nothing, so only the runtime's own start is timed.
