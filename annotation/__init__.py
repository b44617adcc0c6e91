"""Projects, datasets, releases, campaigns and the pages that workers see."""
