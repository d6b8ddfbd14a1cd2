"""pseo.toml."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, Self, get_args

from pydantic import BaseModel, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from steps.base.errors import InputError, did_you_mean
from steps.base.files import read_text
from steps.settings.authors import AuthorSettings
from steps.settings.base import Table
from steps.settings.brief import BriefSettings
from steps.settings.env_file import load_env_file
from steps.settings.fetch import Fetch
from steps.settings.links import Links
from steps.settings.publish import Environment
from steps.settings.remote import RemoteSettings
from steps.settings.research import ResearchSettings
from steps.settings.rules import Rules
from steps.settings.site import BudgetSettings, BuildSettings, Site
from steps.settings.stages import Stages
from steps.settings.text import Image, TextSettings, Write

FILE = "pseo.toml"


class Settings(Table):
    version: Literal[1] = 1
    site: Site = Field(default_factory=Site.model_construct)
    authors: dict[str, AuthorSettings] = {}  # noqa: RUF012
    text: TextSettings = Field(default_factory=TextSettings.model_construct)
    write: Write = Field(default_factory=Write.model_construct)
    image: Image = Field(default_factory=Image.model_construct)
    research: ResearchSettings = Field(default_factory=ResearchSettings.model_construct)
    fetch: Fetch = Field(default_factory=Fetch.model_construct)
    brief: BriefSettings = Field(default_factory=BriefSettings.model_construct)
    rules: Rules = Field(default_factory=Rules.model_construct)
    formats: dict[str, Rules] = {}  # noqa: RUF012
    links: Links = Field(default_factory=Links.model_construct)
    stages: Stages = Field(default_factory=Stages.model_construct)
    budget: BudgetSettings = Field(default_factory=BudgetSettings.model_construct)
    build: BuildSettings = Field(default_factory=BuildSettings.model_construct)
    publish: dict[str, Environment] = {}  # noqa: RUF012
    remote: RemoteSettings = Field(default_factory=RemoteSettings.model_construct)

    @model_validator(mode="after")
    def _author_is_described(self) -> Self:
        if (key := self.site.author) and key not in self.authors:
            hint = did_you_mean(key, self.authors) or f" Add [authors.{key}] with a `name`."
            raise InputError(f"{FILE}: `site.author` is `{key}`, who is not described.{hint}")
        return self


def load_settings(root: Path, changes: Sequence[str] = ()) -> Settings:
    """Also loads .env, which holds the keys that the settings name. A change is KEY=VALUE."""
    load_env_file(root)
    path = root / FILE
    try:
        tables = tomllib.loads(read_text(path) if path.exists() else "")
        for change in changes:
            _change(tables, change)
        return Settings.model_validate(tables, context={"root": root})
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{FILE} is not valid TOML: {error}.") from None
    except RecursionError:
        raise InputError(f"{FILE} has brackets nested too deeply to read.") from None
    except ValidationError as error:
        where = "--set" if changes else FILE
        raise InputError("\n".join(f"{where}: {_explain(e)}" for e in error.errors())) from None


def _change(tables: dict[str, Any], change: str) -> None:
    """The value is TOML, or else plain text, since a shell takes the quotes away."""
    name, sign, text = map(str.strip, change.partition("="))
    *path, key = name.split(".")
    if not (sign and key and text):
        raise InputError("--set takes KEY=VALUE, as in --set text.model=NAME.")
    for part in path:
        if not isinstance(tables := tables.setdefault(part, {}), dict):
            raise InputError(f"--set: `{part}` is not a table, so there is no `{name}`.")
    try:
        tables[key] = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        tables[key] = text


def _explain(error: ErrorDetails) -> str:
    """The wrong value is never repeated, in case it is a key pasted in the wrong place."""
    *tables, key = map(str, error["loc"] or ("",))
    name = ".".join([*tables, key])
    if error["type"] == "extra_forbidden":
        if (
            any(word in key.lower() for word in ("key", "password", "secret"))
            and "word" not in key[:7]
        ):
            return (
                f"unknown setting `{name}`. Keys stay out of this file: put the key in an "
                f"environment variable and give its name.{did_you_mean(key, _keys_in(tables))}"
            )
        keys = _keys_in(tables)
        hint = did_you_mean(key, keys) or _belongs_elsewhere(key) or f" Known: {', '.join(keys)}."
        return f"unknown setting `{name}`.{hint}"
    if error["type"] == "string_pattern_mismatch" and key.endswith("_env"):
        return f"`{name}` must be the name of an environment variable, not its value."
    if error["type"] == "string_pattern_mismatch" and tables[:1] == ["authors"]:
        return f"`{name}` must {'start with https://' if key == 'url' else 'not be blank'}."
    if name in ("site.language", "site.country"):
        return f'`{name}` must be a code, such as "de".'
    if error["type"] == "tuple_type":
        return f'`{name}` must be a list, such as ["a", "b"].'
    if error["type"] == "model_type":
        return f"`{name}` must be a table, such as [{name}]."
    if name == "version":
        return "this file is for a newer pseo. Upgrade pseo to read it."
    return f"`{name}`: {error['msg'].removeprefix('Value error, ')}."


def _models_in(annotation: Any) -> list[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return [annotation]
    return [model for part in get_args(annotation) for model in _models_in(part)]


def _keys_in(tables: list[str]) -> list[str]:
    models: list[type[BaseModel]] = [Settings]
    for table in tables:
        fields = [m.model_fields[table] for m in models if table in m.model_fields]
        models = [model for field in fields for model in _models_in(field.annotation)] or models
    return list(dict.fromkeys(key for model in models for key in model.model_fields))


def _belongs_elsewhere(key: str) -> str:
    homes = [table for table in Settings.model_fields if key in _keys_in([table])]
    return f" Did you mean `{homes[0]}.{key}`?" if homes else ""
