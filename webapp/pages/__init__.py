"""What all pages share: who may see them, lists, forms, links and downloads."""
