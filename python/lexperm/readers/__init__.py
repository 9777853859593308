"""From files to batches of tokens.

`listing` finds the files, `formats` turns each into `documents`, and `batches` tokenizes those.
`catalog` remembers the documents' names and metadata, and `locating` finds their text again.
`metadata` reads the user's tables about them, and `joining` finds each document's row there.
"""
