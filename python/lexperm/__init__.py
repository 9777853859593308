"""Which words, and which measures of style, really differ between corpora."""

import lazy_loader

# __init__.pyi lists the names. Each is imported on first use, so that `--help` is instant.
__getattr__, __dir__, _names = lazy_loader.attach_stub(__name__, __file__)
__all__ = [name for name in _names if name not in ("__version__", "nulls", "plots")]
