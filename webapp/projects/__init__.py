"""The list of projects, and a project's overview."""
