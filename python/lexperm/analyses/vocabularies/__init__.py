"""Tests of whole vocabularies: the distance between them, and how fast they grow."""
