"""References and results, from JSON, JSON Lines or CSV."""
