"""What counts as a date in metadata."""

import re
from datetime import date, datetime, time


def as_moment(cell: object) -> datetime:
    """A date, or its ISO 8601 spelling. A month counts from its first day."""
    if isinstance(cell, str):
        text = cell.strip()
        return datetime.fromisoformat(f"{text}-01" if re.fullmatch(r"\d{4}-\d\d", text) else text)
    if not isinstance(cell, date):
        raise TypeError(cell)
    return cell if isinstance(cell, datetime) else datetime.combine(cell, time())
