"""Wikipedia's articles as WikiExtractor writes them, which is not quite XML."""

import re
from collections.abc import Iterator

from lexperm.reading.documents import Text
from lexperm.reading.files.input import Input
from lexperm.reading.formats.elements import attributes_of, unescape

# A title may hold quotation marks that are not escaped.
_START = re.compile(r'<doc (id=.*?)\btitle="(.*)">\s*')
_AFTER_TITLE = re.compile(r'"(?= \w+="|$)')
#: What is left of MediaWiki's own markup, escaped or not.
_LEFT_OVER = re.compile(
    r"__[A-Z]{3,30}__|</?(?:templatestyles|ref|nowiki|\w+include)\b[^<>]{0,300}>"
)


def read_articles(source: Input) -> Iterator[Text]:
    """A document for each article, which starts with its title."""
    lines = enumerate(source.short_lines(), 1)

    def body(start: int) -> Iterator[str]:
        for _, line in lines:
            if line.rstrip() == "</doc>":
                return
            if _START.fullmatch(line):
                break
            # Each line is a paragraph or a heading.
            yield _LEFT_OVER.sub(" ", unescape(line)) + "\n"
        raise source.error(start, "the article that starts here has no </doc>")

    for number, line in lines:
        if found := _START.fullmatch(line):
            title, more = _AFTER_TITLE.split(found[2] + '"', maxsplit=1)
            fields = attributes_of(f"{found[1]} {more}") | {"title": unescape(title)}
            yield Text(f"{source.file.name}:{fields.get('id', number)}", body(number), fields)
        elif line.strip():
            problem = f'expected <doc id="..." title="...">, not {line.strip()!r:.40}'
            raise source.error(number, problem)
