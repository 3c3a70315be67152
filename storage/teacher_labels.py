"""A teacher's labels to and from rows of `teacher_mentions` and `teacher_states`."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corefinery.core.parse import Parse
from corefinery.core.tables import Table
from corefinery.resolvers.common.pairs import Pairs
from corefinery.resolvers.neural.targets import TeacherLabels
from corefinery.storage.schemas import TEACHER_MENTIONS, TEACHER_STATES


def encode_labels(
    labelled: Mapping[str, TeacherLabels], parses: Mapping[str, Parse]
) -> dict[Table, pa.Table]:
    """Both are given by digest."""
    mentions = [_mention_rows(digest, parses[digest], own) for digest, own in labelled.items()]
    states = [own.states.astype("<f2").tobytes() for own in labelled.values()]
    return {
        TEACHER_MENTIONS: pa.concat_tables([TEACHER_MENTIONS.schema.empty_table(), *mentions]),
        TEACHER_STATES: pa.table([list(labelled), states], schema=TEACHER_STATES.schema),
    }


def decode_labels(mentions: pa.Table, states: pa.Table, digest: str, parse: Parse) -> TeacherLabels:
    """One text's labels, out of the rows of several."""
    mentions, states = (each.filter(pc.field("digest") == digest) for each in (mentions, states))
    detected = [mentions[name].to_numpy() for name in ("probability", "referring_probability")]
    antecedents = mentions["antecedents"].combine_chunks()
    anaphors = pc.list_parent_indices(antecedents).to_numpy()
    return TeacherLabels(
        head=mentions["head_token"].to_numpy(),
        first=mentions["first_token"].to_numpy(),
        after=mentions["last_token"].to_numpy() + 1,
        detected=np.column_stack(detected),
        entity_type=mentions["entity_type"].to_numpy(),
        entity=mentions["first_mention"].to_numpy(),
        pairs=Pairs(antecedents.flatten().to_numpy(), anaphors),
        probabilities=mentions["antecedent_probabilities"].combine_chunks().flatten().to_numpy(),
        states=np.frombuffer(states["states"][0].as_py(), "<f2").reshape(len(parse), -1),
    )


def _mention_rows(digest: str, parse: Parse, labels: TeacherLabels) -> pa.Table:
    count = len(labels.head)
    bounds = np.searchsorted(labels.pairs.anaphor, np.arange(count + 1)).astype(np.int32)
    columns = {
        "digest": [digest] * count,
        "teacher_mention": np.arange(count),
        "start": parse.start[labels.first],
        "end": parse.end[labels.after - 1],
        "first_token": labels.first,
        "last_token": labels.after - 1,
        "head_token": labels.head,
        "probability": labels.detected[:, 0],
        "referring_probability": labels.detected[:, 1],
        "entity_type": labels.entity_type,
        "first_mention": labels.entity,
        "antecedents": pa.ListArray.from_arrays(bounds, labels.pairs.antecedent),
        "antecedent_probabilities": pa.ListArray.from_arrays(bounds, labels.probabilities),
    }
    return pa.table(columns, schema=TEACHER_MENTIONS.schema)
