"""From counts to p-values. Arrays go in, and arrays and facts come out, never prose."""
