"""Turns each format into documents. `registry` lists them."""
