"""From tokens to counts: pages and documents, matrices and histograms."""
