"""What all results share: the table, its cells, common sentences, settings and saving."""
