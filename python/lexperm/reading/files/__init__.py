"""Finds files, opens them and decodes their bytes."""
