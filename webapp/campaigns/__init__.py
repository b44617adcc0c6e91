"""Pages for launching and watching campaigns."""
