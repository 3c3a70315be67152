"""The `corefinery` command, with workers that record each text as parsed but parse nothing.

The driver does all of its real work, on more documents than a small machine could parse.
"""

from unittest import mock

from corefinery.cli.app import main
from corefinery.parsing.settings import ParserSettings
from corefinery.storage.manifests import Manifest, StoredFile, make_key
from corefinery.storage.schemas import PARSES
from corefinery.tasks.ingest import TEXTS
from corefinery.tasks.parse import SHARD, parse_settings
from corefinery.tasks.parse_index import ParsedShard
from corefinery.tasks.runtime.guard import Job


def skip_shard(
    job: Job, texts: StoredFile, _: ParserSettings, fingerprint: str, _model: None
) -> ParsedShard:
    digests = list(TEXTS.validate_json(job.workspace.read_file(texts)))
    manifest = Manifest(
        stage=SHARD,
        key=make_key(digests),
        settings=parse_settings(fingerprint),
        tables=job.workspace.write_tables({PARSES: PARSES.schema.empty_table()}),
        details={"parsed": digests, "failed": {}},
    )
    return ParsedShard.of(job.workspace.commit(manifest))


if __name__ == "__main__":
    # Taken by its module's name, the function is one that workers can import.
    from benchmarks import without_parsing

    with mock.patch("corefinery.tasks.parse.parse_shard", without_parsing.skip_shard):
        main()
