from lexperm._core.text import *  # noqa: F403

__version__: str
