"""The features of rankers stored in format 1, whose files know them by position. Never edit."""

EXTENTS = (
    "head tag#", "head relation#", "head name type#", "governor tag#", "governor relation#",
    "governor offset", "first tag#", "last tag#", "last name type#", "tag before#",
    "second tag before#", "tag after#", "second tag after#", "third tag after#", "name type after#",
    "first word#", "word before#", "word after#", "second word after#", "relation after#",
    "first branch#", "last branch#", "branch before#", "branch after#", "second branch after#",
    "tokens before head", "tokens after head", "cut on the left", "cut on the right",
    "to sentence end", "starts a name", "ends a name", "starts inside a name", "ends inside a name",
    "is a predicate", "is a coordination", "open brackets", "longer rivals", "shorter rivals",
    "rivals repeated", "to same string", "commas", "verbs", "conjunctions", "prepositions",
    "dashes", "quotes", "appositives", "is auxiliary",
)  # fmt: skip

DETECTOR = (
    "form#", "role#", "class#", "number", "length", "is quoted", "depth", "back to same key",
    "tag#", "relation#", "name type#", "category#", "governor relation#", "tag before#",
    "tag after#", "has gender", "animacy", "core length", "tokens after core", "is a coordination",
    "is nested", "is capitalised", "speaks", "place in sentence", "place in document",
    "on to same key", "back to same string", "on to same string", "back to same lemma",
    "same key before", "same key after", "person share", "organization share",
)  # fmt: skip

SCREENER = (
    "mention distance", "token distance", "sentence distance", "paragraph distance", "same string",
    "same bare string", "same opening", "same key", "apposed key", "shared core words",
    "core words added", "core words dropped", "acronym", "gender", "number", "animacy",
    "same class", "same role", "same speaker", "turn distance", "quotation distance",
    "names the speaker", "contains", "governs", "command height", "is reflexive",
    "describes the name", "nearer names described", "nearer that agree",
    "nearer subjects that agree", "nearer with same key", "nearer with same string",
    "antecedent form#", "antecedent role#", "antecedent class#", "antecedent number",
    "antecedent length", "antecedent is quoted", "antecedent depth", "antecedent back to same key",
    "anaphor form#", "anaphor role#", "anaphor class#", "anaphor number", "anaphor length",
    "anaphor is quoted", "anaphor depth", "anaphor back to same key",
)  # fmt: skip

RERANKER = (
    "mention distance", "token distance", "sentence distance", "paragraph distance", "same string",
    "same bare string", "same opening", "same key", "apposed key", "shared core words",
    "core words added", "core words dropped", "acronym", "gender", "number", "animacy",
    "same class", "same role", "same speaker", "turn distance", "quotation distance",
    "names the speaker", "contains", "governs", "command height", "is reflexive",
    "describes the name", "nearer names described", "nearer that agree",
    "nearer subjects that agree", "nearer with same key", "nearer with same string",
    "draft probability", "pattern accuracy", "coreferentiality", "draft rank", "draft share",
    "draft entity probability", "draft entity share", "entity size", "entity recent size",
    "entity recent subjects", "entity names", "entity names described", "entity pronouns",
    "entity same pronoun", "entity other pronouns", "entity same key", "entity same string",
    "entity is the speaker", "entity gender", "entity number", "entity first kind",
    "entity first place", "entity latest is subject", "entity token distance",
    "entity sentence distance", "entity shares a governor", "entity contains anaphor",
    "is entity's latest", "content shared", "content added", "content dropped", "numbers shared",
    "numbers added", "numbers dropped", "names shared", "names added", "names dropped",
    "key similarity", "phrase similarity", "apposed similarity", "gender by vectors",
    "same category", "synonyms", "anaphor is a hypernym", "antecedent is a hypernym",
    "name type overlap", "shared ACE class", "thesaurus neighbours", "same governor word",
    "governor similarity", "fit to anaphor's governor", "same possessor", "same key form",
    "same name type", "entity type overlap", "antecedent form#", "antecedent role#",
    "antecedent length", "antecedent extent", "antecedent referring", "antecedent detected",
    "antecedent words say first", "antecedent words say anaphoric", "antecedent anaphoricity",
    "antecedent draft says unlinked", "antecedent expected anaphors", "antecedent back to same key",
    "antecedent on to same key", "antecedent back to same lemma", "antecedent depth",
    "antecedent place in sentence", "antecedent number", "antecedent animacy",
    "antecedent is quoted", "antecedent person", "antecedent organization",
    "antecedent entity type#", "antecedent speaks", "antecedent place in document",
    "antecedent is nested", "antecedent core length", "anaphor form#", "anaphor role#",
    "anaphor length", "anaphor extent", "anaphor referring", "anaphor detected",
    "anaphor words say first", "anaphor words say anaphoric", "anaphor anaphoricity",
    "anaphor draft says unlinked", "anaphor expected anaphors", "anaphor back to same key",
    "anaphor on to same key", "anaphor back to same lemma", "anaphor depth",
    "anaphor place in sentence", "anaphor number", "anaphor animacy", "anaphor is quoted",
    "anaphor person", "anaphor organization", "anaphor entity type#", "anaphor same key before",
    "anaphor back to same string", "anaphor tokens after core",
)  # fmt: skip

WORDS = (
    "key", "key, form", "first word", "first two words", "form, relation", "form, word before",
    "form, word after", "form, two words after", "key, word before", "key, word after",
    "relation, governor", "form, relation, governor", "form, relation, governor tag, clause",
    "name type, kind", "category, kind", "class, kind",
)  # fmt: skip
