"""Prefect flows, which only compose tasks and other flows, and the types of their parameters."""

from corefinery.core.proxies import bypass_proxy_for_loopback
from corefinery.experiments.ng2007.settings import Ng2007Settings
from corefinery.experiments.speech.settings import SpeechSettings
from corefinery.flows.distillation import adapt_flow, distil_flow, label_flow
from corefinery.flows.ng2007 import ng2007_flow
from corefinery.flows.pipeline import pipeline_flow
from corefinery.flows.reinduce import reinduce_flow
from corefinery.flows.speech import speech_flow
from corefinery.flows.stages import (
    evaluate_flow,
    induce_flow,
    link_flow,
    parse_flow,
    resolve_flow,
    train_flow,
)
from corefinery.formats.options import ReadOptions
from corefinery.knowledge.settings import ClassSettings
from corefinery.ml.encoders.settings import EncoderSettings
from corefinery.parsing.settings import ParserSettings
from corefinery.tasks.runtime.summary import Summary
from corefinery.tasks.settings import EvaluationSettings, Execution, InductionSettings
from corefinery.training.settings import DistillationSettings

__all__ = [
    "ClassSettings",
    "DistillationSettings",
    "EncoderSettings",
    "EvaluationSettings",
    "Execution",
    "InductionSettings",
    "Ng2007Settings",
    "ParserSettings",
    "ReadOptions",
    "SpeechSettings",
    "Summary",
    "adapt_flow",
    "distil_flow",
    "evaluate_flow",
    "induce_flow",
    "label_flow",
    "link_flow",
    "ng2007_flow",
    "parse_flow",
    "pipeline_flow",
    "reinduce_flow",
    "resolve_flow",
    "speech_flow",
    "train_flow",
]

bypass_proxy_for_loopback()
