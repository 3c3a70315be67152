"""Speakers that a quotation's own sentence names: `"...," she said` and `Cho said: "..."`."""

import re

from corefinery.quotes.story import Passage, Story
from corefinery.quotes.words import DISTANCING_WORDS, LABELLING_VERBS, SPEECH_VERBS, TAG_VERBS

TAGGED, INTRODUCED, EMBEDDED = 0.95, 0.9, 0.85
"""Confidences: for a tag after the words, one before them, and words inside reported speech."""
_REACH = 60
"""The most tokens that are read on either side of a quotation."""
_DASHES = ("-", "--", "—", "–")
_MINOR_WORD = re.compile(r"(?:a|an|and|as|at|by|for|from|in|of|on|or|the|to|vs|with)\b")
_SHORTEST_CLAIM = 3
"""Fewer words inside reported speech are scare quotes, unless they are what is said of a thing."""

Tag = tuple[int, int | None]
"""The head of the speaker's phrase, and the verb."""


def read_tags(story: Story) -> None:
    """Tell speech from other quoted words, and attribute what has a tag."""
    previous: Passage | None = None
    for passage in story.passages:
        before = _lead_in(story, passage)
        if _stands_alone(story, passage, before, previous):
            _attribute_utterance(story, passage, before, previous)
        else:
            passage.is_speech = False
            if not _is_mentioned(story, passage):
                _attribute_fragment(story, passage, before, previous)
        previous = passage


def _lead_in(story: Story, passage: Passage) -> range:
    """The part of its sentence before a passage, or an earlier line that ends in a colon."""
    last = passage.first - 1
    is_cut_off = last < 0 or story.ends_sentence(last)
    if is_cut_off or (
        story.paragraph[last] != story.paragraph[last + 1] and story.words[last] not in (":", ",")
    ):
        return range(passage.first, passage.first)
    before = story.narration_before(passage.first, _REACH)
    return before if any(map(story.is_word, before)) else range(passage.first, passage.first)


def _stands_alone(story: Story, passage: Passage, before: range, previous: Passage | None) -> bool:
    words = passage.words
    if not before:
        if previous and not previous.is_speech and _shares_sentence(story, previous, passage):
            return False
        is_punctuated = not words[-1].isalnum() and not (words[-1] == "," and _is_title(words))
        is_last = not story.narration_after(passage.after, 1)
        return (
            (is_punctuated and words[-1] != ",")
            or (is_last and not _is_title(words))
            or _tag_after(story, passage) is not None
            or (is_punctuated and len(words.split()) > _SHORTEST_CLAIM)
        )
    last = before[-1]
    if story.words[last] in (",", ":", ";", *_DASHES):
        if (
            previous
            and previous.is_speech
            and previous.after == before.start
            and previous.verb is not None
        ):
            return True
        if _is_title(words) and words[-1] not in "!?":
            return story.lemma(last - 1) in SPEECH_VERBS
        return (
            words[0].isupper() or story.words[last] == ":" or story.lemma(last - 1) in SPEECH_VERBS
        )
    if _is_title(words):
        return story.lemma(last) in SPEECH_VERBS - {"read", "write", "sing"} and _is_verb(
            story, last
        )
    is_sentence = words[0].isupper() and words[-1] in ".!?" and len(words.split()) > _SHORTEST_CLAIM
    return (story.lemma(last) in SPEECH_VERBS and _is_verb(story, last)) or (
        is_sentence
        and story.upos[last] not in ("ADP", "DET", "VERB", "AUX", "SCONJ", "PART", "CCONJ")
    )


def _shares_sentence(story: Story, earlier: Passage, later: Passage) -> bool:
    between = range(earlier.after, later.first)
    return (
        story.paragraph[earlier.first] == story.paragraph[later.first]
        and earlier.words[-1] not in ".!?"
        and not any(map(story.ends_sentence, between))
    )


def _is_title(words: str) -> bool:
    parts = words.split()
    return (
        len(parts) <= 12
        and words != "I"
        and not parts[0][0].islower()
        and not any(part[0].islower() and not _MINOR_WORD.match(part) for part in parts)
    )


def _is_mentioned(story: Story, passage: Passage) -> bool:
    """Whether quoted words are a title or a term, which nobody says."""
    if _is_title(passage.words):
        return True
    near = story.lowered[max(passage.first - 2, 0) : passage.first]
    is_labelled = (
        near[-1:] == ["called"] and story.dependent(passage.first - 1, "nsubj") is not None
    )
    return near == ["known", "as"] or (
        bool(near) and near[-1].replace("-", "") in DISTANCING_WORDS and not is_labelled
    )


def _attribute_utterance(
    story: Story, passage: Passage, before: range, previous: Passage | None
) -> None:
    own_tag = _tag_after(story, passage)
    is_split = bool(previous and previous.verb is not None and previous.verb in before)
    lead = _tag_before(story, before)
    if (
        previous
        and is_split
        and (lead is None or lead[1] == previous.verb or lead[0] == previous.speaker)
    ):
        passage.continues = own_tag is None
        tag, confidence = own_tag, TAGGED
    elif (
        lead
        and lead[1] is not None
        and not (own_tag and passage.words[-1] == "," and story.words[before[-1]] == ":")
    ):
        tag, confidence = lead, INTRODUCED
    else:
        tag, confidence = (own_tag, TAGGED) if own_tag else (lead, EMBEDDED)
    if tag:
        passage.attribute(tag[0], confidence)
        passage.verb = tag[1]


def _tag_after(story: Story, passage: Passage) -> Tag | None:
    tokens = story.narration_after(passage.after, _REACH)
    while tokens and story.words[tokens[0]] in (",", "(", *_DASHES):
        tokens = tokens[1:]
    if not tokens or not story.is_word(tokens[0]):
        return None
    ending = passage.words[-1]
    runs_on = story.words[tokens[0]][0].islower() or ending == "," or tokens.start > passage.after
    if story.lowered[tokens[0]] == "according":
        source = story.phrase_head(tokens[2:])
        return None if source is None else (source, tokens[0])
    if story.lowered[tokens[0]] == "as":
        tokens = tokens[1:]
    takes_any_verb = runs_on and not ending.isalnum() and not _is_title(passage.words)
    if tag := _inverted_tag(story, tokens, takes_any_verb=takes_any_verb):
        return tag if runs_on else None
    speaker = story.phrase_head(tokens)
    if speaker is None:
        return None
    verb = _verb_of(story, speaker, tokens)
    if verb is None:
        return None
    if runs_on:
        is_tag = _reports(story, verb) or (takes_any_verb and story.subject(verb) == speaker)
    else:
        is_tag = _reports(story, verb) and not _has_own_words(story, verb, tokens)
    if not is_tag:
        return None
    # A wrong tree can make the verb a noun that heads the speaker: "the statement reads".
    return (speaker, verb) if speaker != verb else (verb - 1, verb)


def _inverted_tag(story: Story, tokens: range, *, takes_any_verb: bool) -> Tag | None:
    """As in `said Mary Fox`, and `put in the doctor`."""
    if not tokens or not story.words[tokens[0]].islower():
        return None
    verb, rest = tokens[0], tokens[1:]
    is_finite = story.tag[verb] in ("VBD", "VBZ") and story.upos[verb] == "VERB"
    if story.tag[verb] == "VBG" or not (_reports(story, verb) or (takes_any_verb and is_finite)):
        return None
    while rest and (
        story.tag[rest[0]] == "RP" or story.lowered[rest[0]] in ("in", "on", "out", "back")
    ):
        rest = rest[1:]
    speaker = story.phrase_head(rest)
    return None if speaker is None else (speaker, verb)


def _verb_of(story: Story, subject: int, tokens: range) -> int | None:
    """A subject's verb of speech, past any clause that describes it; or else its verb."""
    governor = story.governor[subject]
    own = governor if governor in tokens and governor > subject else None
    if own is not None and _reports(story, own):
        return own
    later = range(max(subject, tokens.start + 1), tokens.stop)
    for verb in later:
        if _reports(story, verb) and (_is_verb(story, verb) or own is None):
            other = story.dependent(verb, "nsubj")
            is_other = other is not None and story.tag[other] in ("PRP", "WP") and other != subject
            if not is_other and (own is None or story.tag[verb] != "VB"):
                return verb
    return own


def _has_own_words(story: Story, verb: int, tokens: range) -> bool:
    """Whether a verb of speech reports other words than the quotation before it."""
    is_open = not story.ends_sentence(tokens[-1]) and story.words[tokens[-1]] in (",", ":")
    return is_open or any(
        child > verb and story.deprel[child] in ("ccomp", "xcomp") for child in story.children[verb]
    )


def _tag_before(story: Story, before: range) -> Tag | None:
    """The last verb of speech with its subject; or else the subject of the sentence."""
    verbs = [token for token in before if _is_verb(story, token)]
    reporting = [verb for verb in verbs if _reports(story, verb)]
    main = [
        v
        for v in reporting
        if not story.deprel[v].startswith(("acl", "ccomp")) or v >= before.stop - 2
    ]
    for verb in reversed(main or reporting):
        if story.lemma(verb) in SPEECH_VERBS or verb >= before.stop - 4:
            subject = story.subject(verb)
            if subject is None:
                subject = (
                    story.phrase_head(range(verb + 1, before.stop))
                    if verb == before.start
                    else _noun_before(story, verb, before)
                )
            if subject is not None:
                return subject, verb
    if (source := _source(story, before)) is not None:
        return source
    subjects = [t for t in before if story.deprel[t] == "nsubj" and story.is_nominal(t)]
    if subjects:
        return min(subjects, key=lambda token: story.parse.depth[token]), None
    label = story.phrase_head(before) if not verbs else None
    return None if label is None else (label, None)


def _noun_before(story: Story, verb: int, before: range) -> int | None:
    token = verb - 1
    if token not in before or not story.is_nominal(token):
        return None
    return story.governor[token] if story.deprel[token] == "flat" else token


def _source(story: Story, tokens: range) -> Tag | None:
    """As in `according to the report`."""
    for token in tokens:
        if story.lowered[token] == "according":
            source = story.phrase_head(range(token + 2, tokens.stop))
            return None if source is None else (source, token)
    return None


def _attribute_fragment(
    story: Story, passage: Passage, before: range, previous: Passage | None
) -> None:
    """Attribute quoted words inside a sentence that reports speech."""
    head = story.parse.span_head(passage.first, passage.after)
    verb = _governing_report(story, head)
    is_short = len(passage.words.split()) < _SHORTEST_CLAIM
    is_label = verb is not None and story.lemma(verb) in LABELLING_VERBS
    is_predicate = story.deprel[head] in ("ccomp", "xcomp", "conj", "root")
    if is_short and not (is_label or is_predicate):
        return
    tag: Tag | None = None
    if verb is not None and (subject := story.subject(verb)) is not None:
        tag = subject, verb
    elif previous and previous.speaker is not None and _shares_sentence(story, previous, passage):
        tag = previous.speaker, previous.verb
    elif not is_short:
        lead = _tag_before(story, before)
        tag = lead if lead and lead[1] is not None else _tag_after(story, passage)
        tag = tag or _source(story, story.narration_after(passage.after, _REACH))
    if tag:
        passage.attribute(tag[0], EMBEDDED)
        passage.verb = tag[1]


def _governing_report(story: Story, token: int) -> int | None:
    while (governor := story.governor[token]) >= 0:
        lemma = story.lemma(governor)
        is_report = lemma in SPEECH_VERBS or lemma in LABELLING_VERBS
        if is_report and _is_verb(story, governor) and not story.is_quoted[governor]:
            is_passive = (
                story.tag[governor] == "VBN"
                and story.dependent(governor, "nsubj", "obl:agent") is None
            )
            if not is_passive and not story.deprel[token].startswith("nsubj"):
                return governor
        token = governor
    return None


def _reports(story: Story, token: int) -> bool:
    word = story.lowered[token]
    # Parsers take rare verbs for adjectives or nouns, and then leave their endings on.
    stems = story.lemma(token), word.removesuffix("d"), word.removesuffix("ed")
    is_inflected = _is_verb(story, token) or word.endswith(("d", "s"))
    return is_inflected and story.words[token].islower() and not TAG_VERBS.isdisjoint(stems)


def _is_verb(story: Story, token: int) -> bool:
    return story.upos[token] == "VERB"
