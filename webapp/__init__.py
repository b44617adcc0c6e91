"""The site: settings, accounts, jobs, pages for researchers, and the command line."""
