"""What a workspace knows of a corpus, which is all in its `induce` artifact."""

from dataclasses import replace

from corefinery.core.errors import CorefineryError
from corefinery.core.tables import Table
from corefinery.knowledge.facts import Facts
from corefinery.knowledge.lexicon import Lexicon
from corefinery.knowledge.names import Names
from corefinery.knowledge.tables import FACTS, NAMES
from corefinery.resolvers.model import Model
from corefinery.storage.catalog import current_artifacts
from corefinery.storage.folders import folder_digest, local_folder
from corefinery.storage.manifests import Manifest, make_key
from corefinery.storage.workspace import Workspace


def knowledge_digest(induced: Manifest) -> str:
    """Identifies all that `taught` adds to a model."""
    return make_key(folder_digest(induced), _checksums(induced, NAMES), _checksums(induced, FACTS))


def facts_digest(induced: Manifest) -> str:
    return make_key(_checksums(induced, FACTS))


def _checksums(induced: Manifest, table: Table) -> list[str]:
    return [file.checksum for file in induced.tables.get(table.name, ())]


def taught(model: Model, workspace: Workspace, induced: Manifest) -> Model:
    """The model, with a corpus's nouns and names and the facts that were stated for it."""
    with local_folder(workspace, induced) as folder:
        lexicon = Lexicon.load(folder)
    own = model.lexicon
    # A model that was trained with this very lexicon must not count it twice.
    if not (own.type_counts.equals(lexicon.type_counts) and own.settings == lexicon.settings):
        model = model.with_lexicon(lexicon)
    names = Names(workspace.read(induced, NAMES))
    return replace(model, names=names, facts=Facts.from_table(workspace.read(induced, FACTS)))


def find_induced(workspace: Workspace, corpus: str | None = None) -> Manifest:
    """What was last induced from one of a workspace's corpora, by default the last used."""
    if induced := current_artifacts(workspace, corpus).get("induce"):
        return induced
    raise CorefineryError(
        f"{workspace.url} has learned nothing yet. Run `corefinery induce` on a corpus first."
    )
