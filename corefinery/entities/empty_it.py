"""Recognises an `it` that stands for nothing, whatever a model has linked it to."""

from corefinery.entities.tokens import Tokens


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_RAISING_VERBS = _words("appear seem emerge transpire happen turn follow matter look sound occur")
_WEATHER_VERBS = _words("rain snow hail drizzle thunder")
_SAID_OF_CLAUSES = _words(
    "clear unclear likely unlikely possible impossible probable obvious evident apparent true "
    "important essential vital crucial necessary imperative inevitable doubtful uncertain "
    "surprising unfortunate ironic conceivable inconceivable natural strange odd remarkable plain "
    "known unknown said thought believed expected reported estimated understood alleged hoped "
    "feared assumed agreed revealed announced decided rumoured rumored suggested noted claimed "
    "discovered confirmed shame pity fact surprise secret coincidence wonder time"
)
_SAID_OF_ACTIONS = _words(
    "hard difficult easy tough possible impossible important essential vital crucial necessary "
    "unnecessary early late soon premature good better best bad wrong right fair unfair safe nice "
    "wise useful illegal legal unusual common rare reasonable appropriate inappropriate cheaper "
    "time mistake honour honor pleasure"
)
_CLAUSE_OPENERS = _words("that whether if how why what when where who which")


def is_empty_it(tokens: Tokens, token: int) -> bool:
    """As in `it emerged that`, `it is hard to say`, `made it clear that` and `it rained`."""
    if tokens.lowered[token] != "it" or tokens.head[token] < 0:
        return False
    if _takes_clause(tokens, token + 1) and tokens.upos[token + 1] == "ADJ":
        return True
    if tokens.relation(token) != "nsubj":
        return False
    predicate = tokens.head[token]
    lemma = tokens.parse.lemma[predicate].lower()
    if lemma in _WEATHER_VERBS and tokens.upos[predicate] == "VERB":
        return True
    if lemma in _RAISING_VERBS or lemma in ("become", "remain"):
        after = predicate + (tokens.beside(predicate, 1) == "out")
        if tokens.beside(after, 1) in ("that", "as", "like") or _has_clause(tokens, after):
            return lemma in _RAISING_VERBS
        return any(_takes_clause(tokens, c) for c in tokens.dependents(predicate, "xcomp"))
    if lemma == "take" and tokens.dependents(predicate, "xcomp", "advcl", "csubj"):
        spent = tokens.dependents(predicate, "obj", "obl")
        return any(tokens.entity[each][2:] in ("DATE", "TIME") for each in spent)
    is_copular = tokens.dependents(predicate, "cop") or tokens.deprel[token] == "nsubj:pass"
    return bool(is_copular) and _takes_clause(tokens, predicate)


def _has_clause(tokens: Tokens, predicate: int) -> bool:
    return any(clause > predicate for clause in tokens.dependents(predicate, "ccomp", "csubj"))


def _takes_clause(tokens: Tokens, predicate: int) -> bool:
    """Whether a word says something of the clause after it: `clear that`, `hard to`."""
    if predicate >= len(tokens.words):
        return False
    word, following = tokens.lowered[predicate], tokens.beside(predicate, 1)
    word = {"harder": "hard", "easier": "easy"}.get(word, word)
    if word in _SAID_OF_ACTIONS and following in ("to", "for"):
        return any(
            tokens.beside(predicate, step) == "to" and tokens.tag[predicate + step] == "TO"
            for step in range(1, 7)
        )
    if word not in _SAID_OF_CLAUSES or following in ("as", "to"):
        return False
    return following in _CLAUSE_OPENERS or _has_clause(tokens, predicate)
