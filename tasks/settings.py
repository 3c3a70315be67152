"""Groups of flow parameters. Prefect's UI makes its forms from their titles and descriptions."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from corefinery.knowledge.settings import ClassSettings

NO_WORKERS_SECONDS = 60
"""How long a run waits for a cluster that has no workers."""


class Execution(BaseModel):
    """Where and how the work runs. None of it changes a result."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    workers: int | None = Field(
        default=None,
        ge=1,
        title="Workers",
        description="Processes of the local Dask cluster. By default one a core, memory allowing.",
    )
    scheduler: str | None = Field(
        default=None,
        title="Dask scheduler",
        description="The address of an existing cluster to use instead, such as tcp://host:8786.",
    )
    document_timeout: float = Field(
        default=120,
        gt=0,
        title="Time limit for a document",
        description="Seconds after which a document counts as hanging. Documents of over 50,000 "
        "characters get proportionally longer.",
    )
    retry_failed: bool = Field(
        default=False,
        title="Retry failed documents",
        description="Try again the documents that failed in an earlier run.",
    )


class InductionSettings(BaseModel):
    """How counts become a lexicon. Changing these recounts nothing."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    classes: ClassSettings = Field(default=ClassSettings(), title="Semantic classes")
    thesaurus: Literal["induced", "lin"] = Field(
        default="induced",
        title="Thesaurus",
        description="Induce it from the corpus, or take Lin's published one from NLTK's data.",
    )


class EvaluationSettings(BaseModel):
    """What is scored, and how. Mentions match by exact span."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    split: Literal["auto", "train", "dev", "test", "all"] = Field(
        default="auto",
        title="Split",
        description="Auto is test if the source has its own splits or the model was trained on it, "
        "and otherwise all documents.",
    )
    singletons: Literal["drop", "keep"] = Field(
        default="drop",
        title="Singletons",
        description="Whether entities with one mention count, in the key and the response alike.",
    )
