"""The Songwriter's Notebook: a solo card game that ends in a hook and five themes."""
