"""The words that introduce speech, verbs by lemma, and the look of a title."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


SPEECH_VERBS = _words("""
    accuse acknowledge add admit advise affirm agree allege announce answer apologise apologize
    argue ask assert assure aver bark beg bellow blurt boast brag caution challenge chant charge
    chime chuckle claim comment complain concede conclude confess confide confirm contend continue
    counter cry declare demand deny echo ejaculate elaborate email emphasise emphasize enquire
    entreat exclaim explain falter gasp groan growl grumble gush hiss holler implore inform inquire
    insist interject interpose interrupt joke lament maintain moan mumble murmur muse mutter note
    object observe offer opine order plead pledge post pray predict proclaim promise protest quip
    quote rage read reason reassure recall recount reflect reiterate rejoin remark remember remind
    repeat reply report respond resume retort reveal roar say scoff scold scream shout shriek sigh
    sing snap snarl sneer sob speak stammer state stress suggest swear tell testify text thunder
    tweet urge vow wail warn whisper wonder write yell
""")
LABELLING_VERBS = _words("""
    attack blast brand call characterise characterize cite condemn criticise criticize decry deem
    denounce deride describe dismiss dub hail label mock praise refer slam term tout
""")
"""These report a few of someone's words: `called the plan "a mistake"`."""
TAG_VERBS = SPEECH_VERBS | _words("begin call go laugh point put return think")
"""Next to a whole quotation, more verbs mean speaking: `she went on`, `as he put it`."""
ADDRESSING_VERBS = _words("""
    advise answer ask assure beg caution implore inform promise reassure remind tell urge warn
""")
"""Their object is the person addressed."""
DISTANCING_WORDS = _words("""
    aka called codenamed dubbed entitled headlined known labeled labelled marked named nicknamed
    phrase socalled term titled word words
""")
"""After these forms, quoted words are mentioned and not said."""
VERBS_OF_WORKS = _words("announce post quote read sing suggest write")
"""Capitalised words after these are a title: `wrote "Middlemarch"`."""
EXCLAMATIONS = _words("christ god gosh heaven heavens jesus lord")
GREETINGS = _words("bye farewell goodbye hello hey hi no oh please sorry thanks welcome yes")
"""A name after these needs no comma to be called: `Hello Tom`."""
PAUSES = _words(", : ; ( - -- — –")
ASIDES = frozenset({("(", ")"), ("--", "--"), ("—", "—"), ("–", "–")})
_MINOR_WORDS = _words("a an and as at by for from in of on or the to vs. with")
_LONGEST_TITLE = 12


def is_title(text: str) -> bool:
    """Whether words are capitalised as a title's are."""
    words = text.split()
    if len(words) > _LONGEST_TITLE or words[0][0].islower():
        return False
    return all(not word[0].islower() or word in _MINOR_WORDS for word in words)
