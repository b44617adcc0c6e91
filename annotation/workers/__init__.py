"""The pages that workers see. They need a campaign's link, and no account."""
