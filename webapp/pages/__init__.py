"""What all pages share: who may see them, lists, forms and charts."""
