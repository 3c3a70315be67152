"""Options derived from the settings models, so that a setting is declared once."""

import inspect
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, is_dataclass
from functools import partial, wraps
from inspect import Parameter
from operator import itemgetter
from types import GenericAlias, NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import typer
from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo

from corefinery.core.errors import CorefineryError

Build = Callable[[Mapping[str, Any]], Any]
"""Makes a value from what Typer has parsed, which it takes by the parameters' names."""

_BOUNDS = {"gt": "above", "ge": "at least", "lt": "below", "le": "at most"}


@dataclass(frozen=True, eq=False)
class Group:
    """Marks `Annotated[SomeSettings, Group()]`: each field `some_field` becomes `--some-field`.

    The fields of a nested model join the group.
    """

    panel: str | None = None
    """The options' heading in `--help`."""
    rename: Mapping[str, str] = field(default_factory=dict)
    """Names for the fields whose own would be unclear outside their model."""
    omit: Collection[str] = ()
    also: Mapping[str, str] = field(default_factory=dict)
    """Further flags for some fields, which go on working."""


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options of its `Group` parameters, and of its dataclasses' fields."""
    parameters, call = _expand_call(command)

    @wraps(command)
    def regrouped(**values: Any) -> None:
        call(values)

    regrouped.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    regrouped.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return regrouped


def _expand_call(function: Callable[..., Any]) -> tuple[list[Parameter], Build]:
    """The flat parameters that stand for a function's own, and the way to call it with them."""
    parameters: list[Parameter] = []
    builds: dict[str, Build] = {}
    for name, parameter in inspect.signature(function).parameters.items():
        kind = parameter.annotation
        if isinstance(group := getattr(kind, "__metadata__", [None])[0], Group):
            members, builds[name] = _expand_settings(get_args(kind)[0], group)
        elif isinstance(kind, type) and is_dataclass(kind):
            members, builds[name] = _expand_call(kind)
        else:
            members = [parameter.replace(kind=Parameter.KEYWORD_ONLY)]
            builds[name] = itemgetter(name)
        parameters += members
    return parameters, lambda values: function(**{n: build(values) for n, build in builds.items()})


def _expand_settings(model: type[BaseModel], group: Group) -> tuple[list[Parameter], Build]:
    parameters: list[Parameter] = []
    builds: dict[str, Build] = {}
    for name, info in model.model_fields.items():
        if name in group.omit:
            continue
        if isinstance(info.annotation, type) and issubclass(info.annotation, BaseModel):
            members, builds[name] = _expand_settings(info.annotation, group)
        else:
            members = [
                _option(group.rename.get(name, name), info, group.panel, group.also.get(name))
            ]
            builds[name] = partial(_field_value, members[0].name, info)
        parameters += members

    def build(values: Mapping[str, Any]) -> BaseModel:
        given = {name: value_of(values) for name, value_of in builds.items()}
        # A default stays as the model spells it, since 1 and 1.0 give different cache keys.
        changed = {n: value for n, value in given.items() if value != model.model_fields[n].default}
        try:
            return model(**changed)
        except ValidationError as error:
            raise _explain(error, group) from None

    return parameters, build


def _option(name: str, info: FieldInfo, panel: str | None, also: str | None) -> Parameter:
    """A field as an option. Typer checks its type or plain choice, and the model the rest."""
    kind, is_repeated = _item_type(info.annotation), _is_repeated(info)
    notes = [
        f"{words} {getattr(constraint, bound)}"
        for constraint in info.metadata
        for bound, words in _BOUNDS.items()
        if hasattr(constraint, bound)
    ]
    if get_origin(kind) is Literal and kind is not info.annotation:
        notes.append(f"one of {', '.join(get_args(kind))}")
        kind = str
    if is_repeated:
        notes.append("may be repeated")
        kind = GenericAlias(list, kind)
    text = f"{info.description} ({'; '.join(notes)})" if notes else info.description or ""
    flag = _flag(name)
    option = typer.Option(
        f"{flag}/--no-{flag[2:]}" if info.default is True else flag,
        *filter(None, [also]),
        help=text.replace("[", r"\["),  # Rich would take corefinery[stanza] for markup.
        rich_help_panel=panel,
    )
    default = ... if info.is_required() else info.get_default(call_default_factory=True)
    annotation = Annotated[kind, option]  # type: ignore[valid-type]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def _field_value(name: str, info: FieldInfo, values: Mapping[str, Any]) -> Any:
    """An option's value as its field takes it. An empty text, if invalid, means the default."""
    value = values[name]
    if _is_repeated(info):
        return tuple(value or ())
    if isinstance(value, str) and get_origin(kind := _item_type(info.annotation)) is Literal:
        return {c.lower(): c for c in get_args(kind)}.get(value.lower(), value) or info.default
    if value == "" and any(hasattr(constraint, "min_length") for constraint in info.metadata):
        return info.default
    return value


def _is_repeated(info: FieldInfo) -> bool:
    return get_origin(info.annotation) is tuple


def _item_type(annotation: Any) -> Any:
    """The `X` of `X`, `X | None` or `tuple[X, ...]`."""
    if get_origin(annotation) in (Union, UnionType, tuple):
        return next(each for each in get_args(annotation) if each is not NoneType)
    return annotation


def _explain(error: ValidationError, group: Group) -> CorefineryError:
    first = error.errors()[0]
    cause = first["msg"].removeprefix("Value error, ").rstrip(".")
    if not first["loc"]:
        return CorefineryError(f"{cause}.")
    name = str(first["loc"][0])
    return CorefineryError(f"{_flag(group.rename.get(name, name))} {first['input']}: {cause}.")


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
