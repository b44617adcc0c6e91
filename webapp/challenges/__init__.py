"""Challenges: hidden references, phases, teams, submissions and their leaderboards."""
