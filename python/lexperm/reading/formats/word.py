"""The text of a Word document, as it reads with all tracked changes accepted."""

from collections.abc import Collection, Iterator
from typing import Any

from lexperm.reading.documents import Text
from lexperm.reading.files.file import open_zip
from lexperm.reading.files.input import LARGEST_DOCUMENT, Input

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MARKS = {"p": "\n\n", "br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
#: Deleted and moved text, ruby glosses, formatting, and the second copy of each text box.
_UNSEEN = ("del", "moveFrom", "rt", "pPr", "Fallback")
_NOTES = ("/footnotes", "/endnotes")


def read_document(source: Input) -> Iterator[Text]:
    """The body with its tables and text boxes, and then the footnotes and endnotes."""
    import docx
    from docx.oxml import parse_xml

    name = source.file.name
    content = source.content(LARGEST_DOCUMENT)
    if content.read(2) != b"PK":
        raise _unreadable(name)
    open_zip(content, name).close()
    try:
        document = docx.Document(content)
        related = (
            relation
            for relation in document.part.rels.values()
            if relation.reltype.endswith(_NOTES)
        )
        roots = [document.element, *(parse_xml(part.target_part.blob) for part in related)]
    except Exception:  # The archive, the package and the XML each have errors of their own.
        raise _unreadable(name) from None
    dropped = {*_UNSEEN, *map(str.lower, source.reading.drop_elements)}
    yield Text(name, ["".join(piece for root in roots for piece in _pieces(root, dropped)).strip()])


def _pieces(element: Any, dropped: Collection[str]) -> Iterator[str]:
    """python-docx's own `text` leaves out insertions, fields and text boxes."""
    for child in element.iterchildren("{*}*"):
        name, is_words = child.tag.rpartition("}")[2], child.tag.startswith(_W)
        if name in dropped or (name == "r" and _is_hidden(child)):
            continue
        if is_words and name == "t":
            yield child.text or ""
        elif is_words and name == "txbxContent":
            yield "\n\n"
        yield from _pieces(child, dropped)
        if is_words:
            yield _MARKS.get(name, "")


def _is_hidden(run: Any) -> bool:
    mark = run.find(f"{_W}rPr/{_W}vanish")
    return mark is not None and mark.get(f"{_W}val") not in ("0", "false", "off")


def _unreadable(name: str) -> ValueError:
    return ValueError(
        f"{name} is damaged, has a password, nests over 256 deep or is no Word document; open it "
        "in Word and save it as .docx without a password"
    )
