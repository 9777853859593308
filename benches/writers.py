"""Writes the same documents in every format that lexperm reads.

A document is a list of sentences, and a sentence a list of words.
"""

import json

import polars as pl


def running(document):
    return " ".join(f"{' '.join(sentence)}!" for sentence in document)


def lines(document, frame):
    return "".join(frame.format(" ".join(sentence)) for sentence in document)


def tokens(document, frame, around="{}\n"):
    """Each word in a frame that may use its place, its form and a tag."""
    tags = "NN", "VB", "JJ", "IN"
    return "".join(
        around.format("".join(frame.format(n, w, tags[len(w) % 4]) for n, w in enumerate(words, 1)))
        for words in document
    )


def cues(document, mark):
    return "".join(
        f"{n}\n00:00:01{mark}000 --> 00:00:02{mark}000\n{' '.join(sentence)}!\n\n"
        for n, sentence in enumerate(document, 1)
    )


def docx(path, document):
    from docx import Document

    file = Document()
    for start in range(0, len(document), 5):
        file.add_paragraph(running(document[start : start + 5]))
    file.save(path)


def pdf(path, document):
    """Pages of 50 lines, without a table of the objects' places, which readers can do without."""
    rows = [" ".join(words[n : n + 12]) for words in document for n in range(0, len(words), 12)]
    pages = [rows[start : start + 50] for start in range(0, len(rows), 50)]
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    for n, page in enumerate(pages):
        text = "BT /F 9 Tf 14 TL 40 780 Td " + "".join(f"({row}) '" for row in page) + " ET"
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]{font}/Contents {4 + 2 * n} 0 R>>",
            f"<</Length {len(text)}>>stream\n{text}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{own}\nendobj\n" for n, own in enumerate(objects, 1))
    path.write_text(f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF\n")


#: The formats with a file for each document, and the text of that file.
FILES = {
    "text": running,
    "conllu": lambda own: tokens(own, "{0}\t{1}\t{1}\tNOUN\t{2}\t_\t0\tdep\t_\t_\n"),
    "vertical": lambda own: tokens(own, "{1}\t{2}\t{1}\n", "<s>\n{}</s>\n"),
    "tagged": lambda own: tokens(own, "{1}_{2} "),
    "bracketed": lambda own: tokens(own, " ({2} {1})", "( (S{}) )\n"),
    "xml": lambda own: f"<TEI><text><body>{lines(own, '<p>{}!</p>')}</body></text></TEI>",
    "xml of words": lambda own: (
        "<text>" + tokens(own, '<w pos="{2}" lemma="{1}">{1} </w>', "<s>{}</s>") + "</text>"
    ),
    "html": lambda own: f"<!doctype html><html><body>{lines(own, '<p>{}!</p>')}</body></html>",
    "sgml": lambda own: f"<DOC>\n<DOCNO> 1 </DOCNO>\n<TEXT>\n{running(own)}\n</TEXT>\n</DOC>\n",
    "srt": lambda own: cues(own, ","),
    "vtt": lambda own: "WEBVTT\n\n" + cues(own, "."),
    "chat": lambda own: "@Begin\n" + lines(own, "*CHI:\t{} .\n") + "@End\n",
    "whatsapp": lambda own: lines(own, "31/12/2020, 10:00 - A: {}\n"),
    "coca": lambda own: f"@@1 {running(own)}\n",
    "wikiextractor": lambda own: f'<doc id="1" url="" title="1">\n1\n\n{running(own)}\n</doc>\n',
    "nexis": lambda own: f"1\n\nLength: 9 words\n\nBody\n\n{running(own)}\n\nEnd of Document\n",
}
BINARY = {"docx": docx, "pdf": pdf}
TABLES = {
    "csv": pl.DataFrame.write_csv,
    "jsonl": pl.DataFrame.write_ndjson,
    "json": lambda table, path: path.write_text(json.dumps(table.to_dicts())),
    "parquet": pl.DataFrame.write_parquet,
    "xlsx": pl.DataFrame.write_excel,
}
KINDS = [*FILES, *BINARY, *TABLES]


def write(kind, documents, folder):
    """Fill a folder, and return the name of the format that reads it."""
    folder.mkdir(parents=True)
    format = kind.split()[0]
    if kind in TABLES:
        # A worksheet's cell is too small for a long document.
        texts = [running(own[n : n + 20]) for own in documents for n in range(0, len(own), 20)]
        TABLES[kind](pl.DataFrame({"text": texts}).with_row_index("id"), folder / f"all.{kind}")
        return format
    for number, document in enumerate(documents):
        if kind in BINARY:
            BINARY[kind](folder / f"{number}.{format}", document)
        else:
            (folder / f"{number}.{format}").write_text(FILES[kind](document))
    return format
