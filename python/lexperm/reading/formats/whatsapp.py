"""The chats that WhatsApp exports, on Android and on iOS."""

import re
from collections.abc import Iterator

from lexperm.reading.documents import Text
from lexperm.reading.files.input import Input
from lexperm.reading.formats.speakers import by_speaker

# A log has its year first and no comma after the date, or else no brackets around its seconds.
_DATE = r"(?:\d\d?[./-]\d\d?[./-]\d{2,4},?|\d{4}[./-]\d\d?[./-]\d\d?,)"
_HALF = r"(?:\s?[AaPp]\.?\s?[Mm]\.?)?"
STAMP = re.compile(
    rf"(?m)^\u200e?(?:{_DATE} \d\d?[:.]\d\d{_HALF} [-–] |\[{_DATE} \d\d?[:.]\d\d[:.]\d\d{_HALF}\] )"
)
_SPEAKER = re.compile(r"([^:\n]{1,80}): ")
#: What the app writes in a message's place, or after it. iOS starts that with an unseen mark.
_BY_THE_APP = re.compile(
    r"(?m)\u200e.*|<[^<>\n]{1,60}> *$|\A.{1,200}\.\w{3,4} \([^()\n]{1,30}\)$"
    r"|\A(?:null|This message was deleted|You deleted this message|Missed (?:voice|video) call)$"
)


def read_chat(source: Input) -> Iterator[Text]:
    """A document for each speaker. Notices, which have none, are left out."""
    before, *messages = STAMP.split(source.whole_text().replace("\xa0", " "))
    if before.strip() and messages:
        source.notes.add("Lines above the first message skipped", source.file.name)
    elif before.strip():
        line = before[: -len(before.lstrip())].count("\n") + 1
        raise source.error(line, "expected a message such as '12/03/2021, 09:10 - Name: text'")
    turns = (
        (
            found[1].strip("~ \u202a\u202c\u202f"),
            _BY_THE_APP.sub("", message[found.end() :]).strip(),
        )
        for message in messages
        if (found := _SPEAKER.match(message))
    )
    return by_speaker(source.file.name, turns, {})
