"""Small invented files in each format, and short ways to read them."""

from corefinery.core.document import Record
from corefinery.core.errors import Failure
from corefinery.formats.options import ReadOptions
from corefinery.formats.reading import read_source


def conllu_rows(*rows):
    """Spread `ID FORM [UPOS HEAD DEPREL] MISC` over CoNLL-U's ten columns."""
    lines = []
    for row in rows:
        if row.startswith("#") or not row:
            lines.append(row)
            continue
        word_id, form, *syntax, misc = row.split()
        upos, head, deprel = syntax or "___"
        lines.append(
            "\t".join([word_id, form, form.lower(), upos, "_", "_", head, deprel, "_", misc])
        )
    return "\n".join(lines) + "\n\n"


CONLLU = conllu_rows(
    "# newdoc id = ferry",
    "# global.Entity = GRP-etype-minspan-link",
    "# meta::genre = news",
    "1 The DET 2 det Entity=(1-person-2-coref",
    "2 pilot NOUN 6 nsubj Entity=1)|SpaceAfter=No",
    "3 , PUNCT 4 punct _",
    "4 Zoë PROPN 2 appos Entity=(1-person-1-appos)|SpaceAfter=No",
    "5 , PUNCT 4 punct _",
    "6 spoke VERB 0 root _",
    "",
    "# speaker = Zoë",
    "1-2 I'm _",
    "1 I PRON 3 nsubj Entity=(1-person-1-ana)",
    "2 'm AUX 3 cop _",
    "3 late ADJ 0 root SpaceAfter=No",
    "4 . PUNCT 3 punct _",
)
PTB = """(ROOT (S (NP (NP (DT The) (NN pilot)) (, ,) (NP (NNP Zoë)) (, ,))
  (VP (VBD spoke))))

(ROOT (S (NP (PRP I)) (VP (VBP 'm) (JJ late)) (. .)))
"""
CONLL = """#begin document (bc/quay/00/quay_0001); part 000
bc/quay/00/quay_0001 0 0 Zoë   NNP  (TOP(S(NP*) - - - Ivo_Lund (PERSON) (4)
bc/quay/00/quay_0001 0 1 moored VBD (VP*        - - - Ivo_Lund *        -
bc/quay/00/quay_0001 0 2 her   PRP$ (NP*        - - - Ivo_Lund *        (7|(4)
bc/quay/00/quay_0001 0 3 boat  NN   *))         - - - Ivo_Lund *        7)
bc/quay/00/quay_0001 0 4 /.    .    *))         - - - Ivo_Lund *        -

#end document
#begin document (bc/quay/00/quay_0001); part 001
bc/quay/00/quay_0001 1 0 It    PRP  (TOP(S(NP*) - - - - * (4)
bc/quay/00/quay_0001 1 1 sank  VBD  (VP*)))     - - - - * -

#end document
"""
JSONL = '{"id": "a", "text": "Zoë sailed."}\n{"id": "b", "text": "Ivo, her son, stayed."}\n'
CSV = 'id,text\na,Zoë sailed.\nb,"Ivo, her son, stayed."\n'
TSV = "id\ttext\na\tZoë sailed.\nb\tIvo, her son, stayed.\n"
JSONLINES = (
    '{"doc_key": "tc/quay/00/quay_0002_0", "sentences": [["Zoë", "sailed"], ["I", "did"]], '
    '"speakers": [["-", "-"], ["Zoë", "Zoë"]], "clusters": [[[2, 2], [0, 0]]]}\n'
)
BRACKETS = "[Zoë Lund]{zoe} sold [[her]{zoe} boat]{boat} \\[sic\\].\n[It]{boat} sank.\n"
BLLIP = """(S1 (S (NP-SBJ#3 (NNP Zoë)) (VP (VBD owed) (NP (# #) (CD 1\\/2) (-NONE- *U*))
 (SBAR (-NONE- 0) (S (-NONE- *T*-1))) (PRN (-LRB- -LRB-) (RB again) (-RRB- -RRB-)))))
(S1 (S (NP-SBJ#3 (PRP She)) (VP (AUX did))))
"""
RCV1 = """<?xml version="1.0" encoding="iso-8859-1" ?>
<newsitem itemid="77" id="root" date="1996-09-01">
<title>NORWAY: Ferry sold</title><headline>Ferry sold</headline><dateline>OSLO</dateline>
<text><p>Zoë Lund &amp; Co sold a ferry</p><p></p><p>-- Oslo desk</p></text>
</newsitem>
"""
REUTERS = """<!DOCTYPE lewis SYSTEM "lewis.dtd">
<REUTERS TOPICS="NO" LEWISSPLIT="TRAIN" OLDID="5" NEWID="31">
<UNKNOWN>&#5;f0 reute</UNKNOWN>
<TEXT>&#2;
<TITLE>LUND &lt;LND> SELLS FERRY</TITLE>
<DATELINE>    OSLO, May 4 - </DATELINE><BODY>Lund Lines sold its
oldest ferry
    Zoë Lund resigned.
 Reuter
&#3;</BODY></TEXT>
</REUTERS>
<REUTERS NEWID="32">
<TEXT TYPE="BRIEF">&#2;******<TITLE>PORT SHUT
</TITLE>Blah blah blah.&#3;</TEXT>
</REUTERS>
<REUTERS NEWID="33">
<TEXT TYPE="UNPROC">&#2;Tides are low.&#3;</TEXT>
</REUTERS>
"""
ACE_SGM = """<DOC>
<DOCID>Q9</DOCID>
<TEXT>
<TURN>
<SPEAKER>Ivo</SPEAKER>
Lund &amp; Co hired a young pilot.
She joined it.
</TURN>
</TEXT>
</DOC>
"""
COREF = """<DOC DOCNO="bn/quay/00/quay_0003@0003@quay@bn@en@on">
<TEXT PARTNO="000">
<COREF ID="a" TYPE="IDENT"><COREF ID="b" TYPE="APPOS" SUBTYPE="ATTRIB">A pilot</COREF> , \
<COREF ID="b" TYPE="APPOS" SUBTYPE="HEAD">Zoë</COREF></COREF> said 0 \
<COREF ID="a" TYPE="IDENT">*PRO*</COREF> 0 -AMP- \
<COREF ID="a" TYPE="IDENT" S_OFF="4">pro-Zoë</COREF>
</TEXT>
</DOC>
"""
PARSE = """(TOP (S (NP (NP (DT A) (NN pilot)) (, ,) (NP (NNP Zoë)))
  (VP (VBD said) (-NONE- 0) (NP (-NONE- *PRO*)) (CD 0) (CC &) (JJ pro-Zoë))))
"""


def ace_annotation(*, release=2005, expanded=False):
    """The APF for ACE_SGM, whose offsets count `&amp;` as five characters unless `expanded`."""
    firm = "Lund & Co" if expanded else "Lund &amp; Co"
    text = f"\nQ9\n\n\nIvo\n{firm} hired a young pilot.\nShe joined it."

    def charseq(words):
        start = text.rindex(words)
        end = start + len(words) - 1
        if release == 2005:
            return f'<charseq START="{start}" END="{end}">{words}</charseq>'
        return f"<charseq><start>{start}</start><end>{end}</end></charseq>"

    def entity(short, long, *mentions):
        opening = f'<entity TYPE="{short}">'
        if release != 2005:
            opening = f'<entity><entity_type GENERIC="FALSE">{long}</entity_type>'
        body = "\n".join(
            f"<entity_mention><extent>{charseq(extent)}</extent><head>{charseq(head)}</head>"
            "</entity_mention>"
            for extent, head in mentions
        )
        return f"{opening}\n{body}\n</entity>\n"

    return (
        '<?xml version="1.0"?>\n<!DOCTYPE source_file SYSTEM "absent.dtd">\n'
        '<source_file><document DOCID="Q9">\n'
        + entity("ORG", "ORGANIZATION", (firm, firm), ("it", "it"))
        + entity("PER", "PERSON", ("a young pilot", "pilot"), ("She", "She"))
        + "</document></source_file>\n"
    )


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def read(source, **options):
    """The records of a source in which nothing fails."""
    outcomes = list(read_source(str(source), ReadOptions(**options)))
    assert [outcome for outcome in outcomes if isinstance(outcome, Failure)] == []
    return outcomes


def read_mixed(source, **options):
    """The ids that were read, and the failures."""
    outcomes = list(read_source(str(source), ReadOptions(**options)))
    ids = [outcome.document.id for outcome in outcomes if isinstance(outcome, Record)]
    return ids, [outcome for outcome in outcomes if isinstance(outcome, Failure)]


def texts(records):
    return {record.document.id: record.document.text for record in records}


def chains(record):
    text = record.document.text
    return [[text[m.start : m.end] for m in cluster] for cluster in record.annotation.clusters]


def shown(record, spans):
    return [record.document.text[start:end] for start, end, *_ in spans]
