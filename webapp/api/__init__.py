"""The HTTP API. Each operation calls the function that its page calls."""
