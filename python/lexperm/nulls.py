"""A word's statistic under shuffling."""

from lexperm.analyses.keywords.nulls import Null as Null
from lexperm.analyses.keywords.nulls import null_distribution as null_distribution
