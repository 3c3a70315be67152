"""The word lists by which names are cut out and compared. All are in lower case, without stops."""

from corefinery.knowledge.companies import COMPANY_SUFFIXES, LEGAL_FORMS
from corefinery.mentions.words import TITLE_GENDERS


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _variants(text: str) -> dict[str, str]:
    """From entries of the form `standard: variant, variant`, which semicolons separate."""
    entries = (entry.split(":") for entry in " ".join(text.split()).split(";"))
    return {each.strip(): name.strip() for name, others in entries for each in others.split(",")}


HONORIFICS = _words("mr mrs ms miss mister messrs dr sir dame madam madame mme herr frau")
"""Titles that describe nobody."""
OFFICES = HONORIFICS | _words(
    "president sen senator senators sens rep reps representative gov governor mayor ceo cfo coo "
    "chairman chairwoman spokesman spokeswoman spokesperson secretary minister chancellor premier "
    "speaker leader director executive officer ambassador congressman congresswoman attorney "
    "commissioner administrator adviser advisor counsel prof professor rev reverend gen lt col sgt "
    "capt adm maj cpl pvt sheriff detective correspondent editor analyst founder cofounder manager "
    "whip chair treasurer councilman councilwoman pastor rabbi ayatollah archbishop elect"
)
"""Words that are no part of a name, unless a name goes on with `of` or a possessive."""
TITLES = (
    OFFICES
    | frozenset(TITLE_GENDERS)
    | _words(
        "general judge justice chief pope bishop cardinal captain major colonel lieutenant admiral "
        "sergeant marshal emperor sheikh imam coach agent vice deputy prime"
    )
)
"""Also those that are a title only before a person's name: `General Lee`, but `General Motors`."""
PORTFOLIOS = _words(
    "state defense defence staff finance foreign interior justice labor commerce education energy "
    "health agriculture transportation press majority minority budget police security"
)
"""They are part of a title such as `Defense Secretary`, and no name there."""
GENERATIONS = _words("jr sr ii iii iv")
PARTICLES = _words("al el bin ibn de del della di da du la le van von der den ter st")
"""They begin a surname."""
LINKS = _words("of the for and on in at to a an")
LEGAL_WORDS = frozenset(
    {word.replace(".", "") for word in COMPANY_SUFFIXES | LEGAL_FORMS} - {"spa"} | {"limited"}
)
TRADE_WORDS = _words(
    "group holdings holding industries international enterprises systems technologies technology "
    "computer computers motor motors stores airlines airways brothers bros partners financial "
    "communications pharmaceuticals laboratories labs electronics entertainment media networks "
    "bancorp bank capital securities energy petroleum oil resources products index composite "
    "average industrial channel network magazine newspaper news"
)
"""They end a name that is often used without them: `Ford Motor`, `Nasdaq Composite`."""
ORGANS = _words(
    "senate house congress court army navy force corps guard reserve treasury service agency "
    "administration parliament"
)
"""They are the same body with or without a country before them: `U.S. Senate`."""
BODIES = _words("department ministry committee commission university office bureau council board")
"""They may stand at either end of a name: `Department of Labor`, `Labor Department`."""
INSTITUTIONS = TRADE_WORDS | LEGAL_WORDS | _words("university college foundation institute party")
THING_WORDS = (
    TRADE_WORDS
    | BODIES
    | LEGAL_WORDS
    | _words(
        "act administration agency airport association avenue award awards bridge building "
        "campaign center centre church city club college county court day district elementary fund "
        "foundation village world "
        "high hospital hotel institute island journal library memorial museum organization party "
        "plaza prize program project river road school service show society square stadium state "
        "station store street team theater theatre times tower trust union"
    )
)
"""A name that ends in one is not a person's, whoever it is named after."""
KINDS = THING_WORDS - _words("times journal")
"""Alone, as in `the Committee`, each stands for another thing in every document."""
NICKNAMES = _variants(
    """alexander: alex; andrew: andy, drew; anthony: tony; benjamin: ben; bernard: bernie;
    charles: charlie, chuck; christopher: chris; daniel: dan, danny; david: dave; deborah: debbie,
    deb; donald: don; douglas: doug; edward: ed, eddie, ted; elizabeth: liz, beth, betsy; frederick:
    fred; gerald: jerry; gregory: greg; jacob: jake; james: jim, jimmy; jeffrey: jeff; jennifer:
    jen, jenny; jonathan: jon; joseph: joe, joey; joshua: josh; katherine: kate, kathy, katie;
    kenneth: ken; lawrence: larry; margaret: maggie, meg; matthew: matt; michael: mike, mick;
    nicholas: nick; patrick: pat; peter: pete; philip: phil; raymond: ray; richard: dick, rick,
    rich; robert: bob, bobby, rob; ronald: ron; rudolph: rudy; samuel: sam; stephen: steve, steven;
    susan: sue; thomas: tom, tommy; timothy: tim; william: bill, billy, will"""
)
"""The standard form of a first name, by its familiar ones."""
STANDARD_NAMES = _variants(
    """united states: us, usa, united states of america, america; united kingdom: uk, britain,
    great britain; soviet union: ussr, union of soviet socialist republics;
    united nations: un; european union: eu;
    republican party: gop, grand old party; china: peoples republic of china;
    house: house of representatives, us house of representatives;
    new york city: nyc; washington: dc, washington dc, district of columbia;
    alabama: ala; arizona: ariz; california: calif; colorado: colo; connecticut: conn;
    florida: fla; kansas: kan; kentucky: ky; michigan: mich; minnesota: minn; nebraska: neb;
    nevada: nev; new hampshire: nh; new jersey: nj; new york: ny; north carolina: nc;
    south carolina: sc; north dakota: nd; south dakota: sd; new mexico: nm; rhode island: ri;
    oklahoma: okla; tennessee: tenn; vermont: vt; west virginia: wva; wisconsin: wis, wisc"""
)
"""The standard name of a place or body, by names that no spelling rule leads from."""
REGIONS = frozenset(STANDARD_NAMES.values()) - {
    "united nations", "republican party", "house", "new york city",
} | {
    "japan", "new zealand", "north korea", "south korea", "south africa", "saudi arabia",
    "hong kong",
}  # fmt: skip
"""States and countries, for those of several words, which the extract of WordNet lacks."""
DIRECTIONS = _words(
    "north south east west northern southern eastern western central latin new middle saint st"
)
"""They make another place of the one that follows."""
PLACE_NOUNS = _words("city town village port state province island republic county district")
"""`Of` joins them to their own name: `the town of Hale`."""
NO_PLACES = _words("english arabic latin roman western eastern southern northern")
"""Adjectives that are seldom about the place that they come from."""
PAPERS = _words(
    "times post journal tribune herald news globe chronicle examiner gazette today review monitor"
)
"""A paper's name says little of the place in it."""
TIMES = _words(
    "monday tuesday wednesday thursday friday saturday sunday et est edt pt pst pdt gmt utc am pm"
)
EMPTY_NOUNS = _words("one ones part kind sort type thing way reason matter example day time")
PAGE_WORDS = _words(
    "caption photo photos photograph image images video videos advertisement copyright story "
    "stories newsletter newsletters embed transcript"
)
"""A web page's furniture, which crawled text has with capitals."""
FEASTS = _words("christmas easter thanksgiving halloween ramadan passover hanukkah diwali")
"""The only dates that count as names."""
