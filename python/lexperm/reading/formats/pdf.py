"""The text layer of a PDF."""

from collections.abc import Iterator
from contextlib import closing
from threading import Lock

from lexperm.reading.documents import Text
from lexperm.reading.files.input import LARGEST_DOCUMENT, Input

MOST_PAGES = 20_000
# PDFium must not run on two threads at once.
_LOCK = Lock()
#: PDFium has either of the first two for a hyphen that breaks a word at the end of a line.
_AS_PRINTED = str.maketrans({"\x02": "-\n", "\ufffe": "-\n", "\r": ""})


def read_pdf(source: Input) -> Iterator[Text]:
    """The file as one document."""
    name = source.file.name
    with _LOCK:
        pages = _pages(source)
    blank = sum(not any(map(str.isalpha, page)) for page in pages)
    if blank == len(pages):
        raise ValueError(
            f"{name} has no text layer, so it is probably a scan; add one with a program for "
            "optical character recognition (OCR), such as OCRmyPDF"
        )
    if blank:
        topic = "Pages without text, which are blank or scanned"
        source.notes.add(topic, f"{name} ({blank:,} of {len(pages):,})")
    yield Text(name, ["\n".join(pages).translate(_AS_PRINTED)])


def _pages(source: Input) -> list[str]:
    name = source.file.name
    try:
        from pypdfium2 import PdfDocument, PdfiumError
    except ImportError:
        raise ValueError(f"reading {name} needs pypdfium2: pip install pypdfium2") from None
    try:
        with closing(PdfDocument(source.content(LARGEST_DOCUMENT).getvalue())) as document:
            if len(document) > MOST_PAGES:
                raise ValueError(f"{name} has over {MOST_PAGES:,} pages, which is the limit")
            pages = []
            for page in document:
                with closing(page), closing(page.get_textpage()) as text:
                    pages.append(text.get_text_bounded().strip())
            return pages
    except PdfiumError:
        raise ValueError(
            f"{name} is damaged, has a password or is no PDF; open it in a PDF viewer and save a "
            "copy without a password"
        ) from None
