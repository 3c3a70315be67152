"""`nlp.add_pipe("corefinery")`.

spaCy imports this module whenever it makes any pipeline, so the rest is imported on use.
"""

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup

from corefinery.core.document import Document, Record
from corefinery.core.errors import CorefineryError, Failure
from corefinery.core.result import Cluster, Result

NAME = "corefinery"
_NEEDED_ANNOTATIONS = ("TAG", "DEP", "ENT_IOB")


@Language.factory(
    NAME,
    assigns=["doc.spans", f"doc._.{NAME}"],
    default_config={"model": None, "singletons": False, "span_cluster_prefix": "coref_clusters"},
)
class Component:
    """Fills `doc.spans["coref_clusters_1"]` and on, and `doc._.corefinery` with the `Result`.

    A document that fails raises CorefineryError, so that spaCy's error handler decides whether
    `nlp.pipe` goes on.
    """

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: str | None,
        singletons: bool,
        span_cluster_prefix: str,
    ) -> None:
        from corefinery.resolvers.model import load_model

        if nlp.lang not in ("en", "xx"):
            raise CorefineryError(
                f"corefinery resolves English, and this pipeline is {nlp.lang!r}."
            )
        self._model = load_model(model)
        self._singletons = singletons
        self._prefix = span_cluster_prefix

    def __call__(self, doc: Doc) -> Doc:
        result = self._resolve(doc)
        for key in [key for key in doc.spans if key.rpartition("_")[0] == self._prefix]:
            del doc.spans[key]
        for number, cluster in enumerate(result.clusters, start=1):
            key = f"{self._prefix}_{number}"
            doc.spans[key] = _span_group(doc, key, cluster)
        # Plain data, so that the document survives `DocBin` and `n_process`.
        doc.user_data[NAME] = result.to_dict()
        return doc

    def _resolve(self, doc: Doc) -> Result:
        """Use the pipeline's own parse if it has a whole one, and otherwise parse the text."""
        from corefinery.parsing.registry import load_parser
        from corefinery.parsing.settings import ParserSettings
        from corefinery.parsing.spacy.adapter import parse_from_doc
        from corefinery.resolving import Resolved, resolve_parses, resolve_records

        outcome: Result | Resolved | Failure
        if all(map(doc.has_annotation, _NEEDED_ANNOTATIONS)):
            parses = [parse_from_doc(doc)]
            [outcome] = resolve_parses(self._model, parses, singletons=self._singletons)
        else:
            parser, records = load_parser(ParserSettings()), [Record(Document("", doc.text))]
            [outcome] = resolve_records(self._model, parser, records, singletons=self._singletons)
        if isinstance(outcome, Failure):
            raise CorefineryError(f"The text was not resolved: {outcome.reason}.")
        return outcome.result if isinstance(outcome, Resolved) else outcome


def _span_group(doc: Doc, key: str, cluster: Cluster) -> SpanGroup:
    # The pipeline's tokens may be coarser than the mentions, so two can become one span.
    spans = (doc.char_span(m.start, m.end, alignment_mode="expand") for m in cluster)
    distinct = {(span.start, span.end): span for span in spans if span is not None}
    attributes = {"name": cluster.name, "semantic_class": cluster.semantic_class}
    return SpanGroup(doc, name=key, attrs=attributes, spans=list(distinct.values()))


def _stored_result(doc: Doc) -> Result | None:
    return Result.from_dict(doc.user_data[NAME]) if NAME in doc.user_data else None


Doc.set_extension(NAME, getter=_stored_result, force=True)
