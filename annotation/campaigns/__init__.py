"""Launching a campaign, handing out its slots, and taking in responses."""
