"""`corefinery entities`."""

import json
from collections.abc import Iterable
from textwrap import shorten
from typing import TYPE_CHECKING, Annotated, Any

import typer

from corefinery.cli.common.options import JsonOption, StoredCorpusOption, WorkspaceOption, option
from corefinery.core.errors import CorefineryError
from corefinery.core.messages import harmless

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

LISTED, ON_A_PAGE, IN_A_CELL = 20, 8, 3
LONGEST_QUOTE = 300


def entities(
    name: Annotated[
        str | None, typer.Argument(help="Any of an entity's names, or its id.", show_default=False)
    ] = None,
    *,
    limit: Annotated[
        int | None,
        option(f"Entities to list ({LISTED}), or items of each kind for one ({ON_A_PAGE}).", min=1),
    ] = None,
    corpus: StoredCorpusOption = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the corpus's most mentioned entities, or show one of them."""
    from corefinery.cli.common.tables import plain_errors
    from corefinery.storage.catalog import current_artifacts
    from corefinery.storage.entities import commonest_entities
    from corefinery.storage.views import connect
    from corefinery.storage.workspace import Workspace

    opened = Workspace.open(workspace)
    if "link" not in current_artifacts(opened, corpus):
        raise CorefineryError(
            f"{opened.url} has no entities of this corpus yet. "
            "Make them with `corefinery run --corpus SOURCE`."
        )
    with plain_errors(), connect(opened, corpus) as database:
        if name is None:
            found = {"entities": commonest_entities(database, limit or LISTED)}
        else:
            found = _look_up(database, name, limit or ON_A_PAGE)
    if as_json:
        print(json.dumps(found))
    elif name is None:
        _print_list(found["entities"])
    else:
        _print_page(found, limit or ON_A_PAGE)


def _look_up(database: "DuckDBPyConnection", name: str, limit: int) -> dict[str, Any]:
    from corefinery.storage.entities import entity_details, find_entities, suggest_names

    if not (matches := find_entities(database, name, ON_A_PAGE)):
        similar = "; ".join(suggest_names(database, name, IN_A_CELL))
        advice = f"Did you mean: {similar}?" if similar else "`corefinery entities` lists some."
        raise CorefineryError(harmless(f'No entity is called "{name}". {advice}'))
    entity, *others = matches
    namesakes = [{key: each[key] for key in ("corpus_entity_id", "name")} for each in others]
    details = entity_details(database, entity["corpus_entity_id"], limit)
    return entity | details | {"namesakes": namesakes}


def _print_list(listed: list[dict[str, Any]]) -> None:
    from corefinery.cli.common.tables import print_table

    rows = (
        (
            *(entity["name"], entity["semantic_class"]),
            *(f"{entity['mentions']:,}", f"{entity['documents']:,}"),
            "; ".join(_other_names(entity)[:IN_A_CELL]),
            "; ".join(each["description"] for each in entity["descriptions"][:1]),
        )
        for entity in listed
    )
    headings = "name", "class", "mentions", "documents", "also called", "described as"
    print_table(headings, rows, numeric={2, 3})


def _print_page(entity: dict[str, Any], limit: int) -> None:
    kinds = ", ".join(f"{each['kind']} {each['mentions']:,}" for each in entity["kinds"])
    print(_line(f"{entity['name']} ({entity['semantic_class']}, {entity['corpus_entity_id']})"))
    print(f"Documents: {entity['documents']:,}. Mentions: {entity['mentions']:,} ({kinds}).")
    _print_section("Also called", _other_names(entity)[:limit])
    _print_section(
        "Described as",
        (f"{d['description']} ({d['count']:,})" for d in entity["descriptions"][:limit]),
    )
    _print_section(
        "Shares documents with",
        (f"{e['name']} ({e['documents']:,})" for e in entity["appears_with"]),
    )
    _print_section(
        "Said",
        (f"{q['document_id']}: {shorten(q['text'], LONGEST_QUOTE)}" for q in entity["quotes"]),
    )
    _print_section("Passages", (f"{p['document_id']}: …{p['text']}…" for p in entity["passages"]))
    _print_section(
        "Others of this name",
        (f"{e['name']} ({e['corpus_entity_id']})" for e in entity["namesakes"]),
    )


def _other_names(entity: dict[str, Any]) -> list[str]:
    return [alias for alias in entity["aliases"] if alias != entity["name"]]


def _print_section(heading: str, items: Iterable[str]) -> None:
    if lines := [f"  {_line(item)}" for item in items]:
        print("", heading, *lines, sep="\n")


def _line(text: str) -> str:
    return harmless(" ".join(text.split()))
