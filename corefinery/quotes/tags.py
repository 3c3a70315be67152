"""Reads the clause that reports a quotation: `"...," she said` or `Cho said: "..."`."""

from typing import NamedTuple

from corefinery.quotes.cast import Cast
from corefinery.quotes.story import Passage, Story
from corefinery.quotes.words import (
    ADDRESSING_VERBS,
    LABELLING_VERBS,
    PAUSES,
    SPEECH_VERBS,
    TAG_VERBS,
    is_title,
)

_REACH = 60
"""The most tokens that are read on either side of a quotation."""
_BESIDE = 4
"""A verb within so many tokens of a quotation introduces it, whatever the tree says."""


class Tag(NamedTuple):
    speaker: int | None
    """The head of the speaker's phrase. None in the passive: `she was asked`."""
    verb: int | None


def lead_in(story: Story, passage: Passage) -> range:
    """The part of its sentence before a passage, or an earlier line that ends in a colon."""
    last, nothing = passage.first - 1, range(passage.first, passage.first)
    if last < 0 or story.ends_sentence(last):
        return nothing
    if not story.shares_paragraph(last, passage.first) and story.words[last] not in (":", ","):
        return nothing
    before = story.narration_before(passage.first, _REACH)
    return before if any(map(story.is_word, before)) else nothing


def tag_after(story: Story, passage: Passage) -> Tag | None:
    tokens = story.narration_after(passage.after, _REACH)
    while tokens and story.words[tokens[0]] in PAUSES:
        tokens = tokens[1:]
    if not tokens or not story.is_word(tokens[0]):
        return None
    if story.lowered[tokens[0]] == "according":
        return _source(story, tokens)
    ending = passage.words[-1]
    runs_on = story.words[tokens[0]][0].islower() or ending == "," or tokens.start > passage.after
    # Where the sentence needs a tag, any verb makes one: `"No," he shrugged`.
    is_work = is_title(passage.words) and story.lowered[tokens[0]] in (
        "a",
        "an",
        "the",
        "is",
        "was",
    )
    needs_tag = runs_on and not ending.isalnum() and not is_work
    tokens = tokens[1:] if story.lowered[tokens[0]] == "as" else tokens
    if runs_on and (tag := _inverted(story, tokens, any_verb=needs_tag)):
        return tag
    if (speaker := story.phrase_head(tokens)) is None:
        return None
    verb = _verb_of(story, speaker, tokens)
    if verb is None:
        # The verb lies beyond other quoted words, or is a rare one that passed for a noun.
        is_named = story.upos[speaker] == "PROPN" or story.tag[speaker] == "PRP"
        is_cut = needs_tag and ending == "," and not is_title(passage.words)
        return Tag(speaker, speaker) if is_cut and is_named else None
    if _is_told(story, verb):
        return Tag(None, verb) if runs_on else None
    if not _reports(story, verb):
        return Tag(speaker, verb) if needs_tag and story.subject(verb) == speaker else None
    if not runs_on and not _looks_back(story, passage, speaker, verb, tokens):
        return None
    if story.lemma(story.governor[speaker]) == "hear":
        return Tag(story.phrase_head(range(story.governor[speaker] + 1, verb)), verb)
    # A wrong tree can make the verb a noun that heads the speaker: "the statement reads".
    return Tag(speaker if speaker != verb else verb - 1, verb)


def tag_before(story: Story, cast: Cast, before: range) -> Tag | None:
    """The last verb of speech with its subject."""
    verbs = [token for token in before if story.is_verb(token) and _reports(story, token)]
    beside = [verb for verb in verbs if verb >= before.stop - _BESIDE]
    if beside in ([], [before.start]) and (tag := _inverted(story, before, any_verb=False)):
        return tag
    speaking = [verb for verb in verbs if story.lemma(verb) in SPEECH_VERBS]
    main = [verb for verb in speaking if not story.deprel[verb].startswith(("acl", "ccomp"))]
    for verb in reversed([*speaking, *main, *beside]):
        if _is_told(story, verb):
            return Tag(None, verb)
        if (speaker := _speaker_of(story, cast, verb, before)) is not None:
            return Tag(speaker, verb)
    return _source(story, before)


def introducer(story: Story, cast: Cast, before: range) -> int | None:
    """Who acts in a lead-in that has no verb of speech: `Cho was blunt:`, or just `Cho:`."""
    subjects = [t for t in before if story.deprel[t] == "nsubj" and cast.can_speak(t)]
    owners = [t for t in before if story.deprel[t] == "nmod:poss" and cast.is_person(t)]
    if subjects or owners:
        return min(subjects or owners, key=lambda token: story.parse.depth[token])
    label = None if any(map(story.is_verb, before)) else story.phrase_head(before)
    return label if label is not None and cast.can_speak(label) else None


def tag_around(story: Story, cast: Cast, passage: Passage) -> Tag | None:
    """The verb of speech, with its subject, that governs quoted words within a sentence."""
    token = story.parse.span_head(passage.first, passage.after)
    while (verb := story.governor[token]) >= 0:
        is_report = story.lemma(verb) in SPEECH_VERBS or story.lemma(verb) in LABELLING_VERBS
        is_said = not story.is_quoted[verb] and not story.deprel[token].startswith("nsubj")
        is_active = (
            story.tag[verb] != "VBN" or story.dependent(verb, "nsubj", "obl:agent") is not None
        )
        if is_report and is_said and is_active and story.is_verb(verb):
            speaker = _speaker_of(story, cast, verb, story.narration_before(verb + 1, _REACH))
            return None if speaker is None else Tag(speaker, verb)
        token = verb
    return None


def source_after(story: Story, passage: Passage) -> Tag | None:
    return _source(story, story.narration_after(passage.after, _REACH))


def _source(story: Story, tokens: range) -> Tag | None:
    """As in `according to the report`."""
    for token in tokens:
        if story.lowered[token] == "according":
            source = story.phrase_head(range(token + 2, tokens.stop))
            return None if source is None else Tag(source, token)
    return None


def _inverted(story: Story, tokens: range, *, any_verb: bool) -> Tag | None:
    """As in `said Mary Fox`, and `put in the doctor`."""
    if not tokens or story.tag[tokens[0]] in ("VBG", "VB") or story.upos[tokens[0]] == "PROPN":
        return None
    verb, rest = tokens[0], tokens[1:]
    is_finite = story.tag[verb] in ("VBD", "VBZ") and story.is_verb(verb)
    is_participle = story.words[verb].istitle() and story.lemma(verb) in ADDRESSING_VERBS
    if is_participle or not (_reports(story, verb) or (any_verb and is_finite)):
        return None
    if rest and story.lowered[rest[0]] in ("in", "on", "out", "back", "up"):
        rest = rest[1:]
    speaker = story.phrase_head(rest)
    return None if speaker is None else Tag(speaker, verb)


def _verb_of(story: Story, subject: int, tokens: range) -> int | None:
    """A subject's verb of speech, past any clause that describes it; or else its verb."""
    governor = story.governor[subject]
    own = governor if governor in tokens and governor > subject else None
    if own is not None and _reports(story, own):
        return own
    for verb in range(max(subject, tokens.start + 1), tokens.stop):
        is_finite = own is None or (story.is_verb(verb) and story.tag[verb] != "VB")
        other = story.dependent(verb, "nsubj")
        is_anothers = other not in (None, subject) and story.tag[other or 0] in ("PRP", "WP")
        if _reports(story, verb) and is_finite and not is_anothers:
            return verb
    return own


def _speaker_of(story: Story, cast: Cast, verb: int, sentence: range) -> int | None:
    """A verb's subject. If it has none of its own, the tree's guess must be able to speak."""
    subject = story.subject(verb)
    if subject is not None and (story.governor[subject] == verb or cast.can_speak(subject)):
        return subject
    earlier = range(verb - 1, sentence.start - 1, -1)
    if earlier and story.tag[verb] in ("VBD", "VBZ") and cast.is_person(earlier[0]):
        return earlier[0]
    people = (t for t in earlier if story.deprel[t] == "nsubj" and cast.can_speak(t))
    return next(people, subject)


def _is_told(story: Story, verb: int) -> bool:
    """Whether a verb's subject listens to someone unnamed: `she was told`."""
    is_passive = story.dependent(verb, "aux:pass") is not None
    has_agent = story.dependent(verb, "obl:agent") is not None
    return story.lemma(verb) in ADDRESSING_VERBS and is_passive and not has_agent


def _looks_back(story: Story, passage: Passage, speaker: int, verb: int, tokens: range) -> bool:
    """Whether a sentence of its own is the tag of the finished quotation before it."""
    is_own_verb = verb <= speaker + _BESIDE or story.governor[speaker] == verb
    is_doubtful = passage.words[-1] == "." or story.lemma(verb) in TAG_VERBS - SPEECH_VERBS
    if not is_own_verb or (is_doubtful and len(tokens) > _BESIDE + 1):
        return False
    clauses = (child for child in story.children[verb] if child > verb)
    reports_more = any(story.deprel[child] in ("ccomp", "xcomp") for child in clauses)
    return not reports_more and story.words[tokens[-1]] not in (",", ":")


def _reports(story: Story, token: int) -> bool:
    word = story.lowered[token]
    # Parsers take rare verbs for adjectives or nouns, and then leave their endings on.
    stems = story.lemma(token), word.removesuffix("d"), word.removesuffix("ed")
    is_mistagged = story.words[token].islower() and word.endswith(("d", "s"))
    return (story.is_verb(token) or is_mistagged) and not TAG_VERBS.isdisjoint(stems)
