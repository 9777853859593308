"""From files to batches of tokens.

`files` finds and opens the files, `formats` turns each into `documents`, and `batches` tokenizes
those. `metadata` keeps what is known about the documents, and `locating` finds their text again.
"""
