"""From the result for a text's prose to the result for the text as the user gave it.

Every replacement passes through here, so this is the one place where names are escaped.
"""

from dataclasses import fields, is_dataclass, replace
from typing import Any

import numpy as np

from corefinery.core.edits import Replacement
from corefinery.core.parse import Parse
from corefinery.core.prose import Prose
from corefinery.core.result import Result

_PRONOUNS_FOR_THINGS = frozenset({"it", "its", "they", "them", "their", "theirs"})


def in_source(result: Result, parse: Parse) -> Result:
    """`result` is that of `parse.plain`. Edits that the markup does not allow are left out."""
    if parse.plain is parse:
        return result
    prose = parse.prose or Prose.of_plain(parse.text)
    changes = (*result.replacements, *result.expansions)
    written = {c: prose.written(parse.text, c.start, c.end, c.text) for c in changes}
    doubtful = _sentences_about_code(parse.plain, prose)

    def is_barred(change: Replacement) -> bool:
        if written[change] is None:
            return True
        token, _ = parse.plain.token_span(change.start, change.end)
        return parse.sentence[token] in doubtful and parse.lowered[token] in _PRONOUNS_FOR_THINGS

    # A pronoun and its verb change together or not at all.
    barred = {(change.entity, change.mention) for change in changes if is_barred(change)}

    def span_in_source(start: int, end: int) -> tuple[int, ...]:
        return tuple(map(int, prose.to_source(np.array(start), np.array(end))))

    def moved(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(
                moved(each)
                for each in value
                if not (isinstance(each, Replacement) and (each.entity, each.mention) in barred)
            )
        if not is_dataclass(value) or isinstance(value, type):
            return value
        own = {field.name: moved(getattr(value, field.name)) for field in fields(value)}
        if "start" in own:
            start, end = span_in_source(own["start"], own["end"])
            own |= {"start": start, "end": end}
            if "text" in own:
                is_new = isinstance(value, Replacement)
                own["text"] = written[value] if is_new else parse.text[start:end]  # type: ignore[index]
        if (before := own.get("named_before")) is not None:
            own["named_before"] = span_in_source(before, before + 1)[0]
        if (after := own.get("named_after")) is not None:
            own["named_after"] = span_in_source(after - 1, after)[1]
        return replace(value, **own)

    return replace(moved(result), text=parse.text)  # type: ignore[no-any-return]


def _sentences_about_code(plain: Parse, prose: Prose) -> set[int]:
    """In "`fetch` is slow. It retries.", the resolver never saw what `It` stands for."""
    tokens = plain.start.searchsorted(prose.code_subjects)
    sentences = plain.sentence[tokens[tokens < len(plain)]]
    return {*sentences.tolist(), *(sentences + 1).tolist()}
