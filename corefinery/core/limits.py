"""The stated limits on input. Past one, the document or archive alone is refused."""

import re

MAX_DOCUMENT_CHARACTERS = 5_000_000
MAX_SENTENCE_TOKENS = 1_000
"""Applies to given sentences. A longer run of raw text is split instead."""
SHORTEST_SYMBOL_RUN = 16
SYMBOL_RUN = re.compile(
    rf"(?:[^\w\s\x00-\x1f\x7f\u200b\ufeff]|_){{{SHORTEST_SYMBOL_RUN},}}|(?<!\S)\S{{200,}}"
)
"""Such as a rule, a row of emoji or encoded data. It is one token, and not one a character."""
MAX_BRACKET_DEPTH = 300
MAX_UNPACKED_BYTES = 256 * 2**30
"""For one archive or compressed file, members together."""
MAX_UNPACKING_RATIO = 500
"""Unpacked bytes for each packed one. Text packs some four to one, and annotation some twenty."""
UNPACKED_AT_ANY_RATIO = 8 * 2**20
"""The bytes before that ratio applies."""
MAX_METADATA_COLUMNS = 1_000
"""Of the user's own columns in a table. Further ones share one column, as JSON."""
MAX_ARCHIVE_DEPTH = 4
"""Archives inside archives."""
MAX_RECORD_BYTES = 128 * 2**20
"""What is read in one piece: a line, or a file that holds one document."""
