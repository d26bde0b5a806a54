"""What every input has in common: its spellings, and the refusal for each way to get it wrong."""

import re
from base64 import b64decode
from collections.abc import Mapping
from functools import partial
from itertools import islice
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    GetPydanticSchema,
    ValidationError,
    ValidatorFunctionWrapHandler,
    model_validator,
)
from pydantic.alias_generators import to_camel
from pydantic_core import (
    ErrorDetails,
    InitErrorDetails,
    PydanticCustomError,
    PydanticKnownError,
    core_schema,
)

from gateway.computing import paced
from gateway.errors import Invalid, NoQuery, NoReason, NoTarget, NoText, Refusal, TooLarge

MAX_BODY_BYTES = 10 * 1024 * 1024
MAX_FILE_BYTES = 50 * 1024 * 1024
MAX_NESTING = 64
MAX_PAGE = 1000

_TWINS = (
    ("text", "content"),
    ("relation", "relationship"),
    ("from", "from_entity"),
    ("to", "to_entity"),
)
_ABSENT: dict[str, type[Invalid]] = {
    **dict.fromkeys(("text", "texts", "content", "input", "output"), NoText),
    **dict.fromkeys(("dataset", "dataset_id", "item_id", "user", "name"), NoTarget),
    **dict.fromkeys(("link_from", "link_to", "from", "to", "from_entity", "to_entity"), NoTarget),
    **dict.fromkeys(("query", "question"), NoQuery),
    "reason": NoReason,
}
_SHOWN_PROBLEMS = 10
# No input or record has so many fields, so what is wrong shows among the first.
_MOST_FIELDS = 64
_SLICE = 100


Entry = TypeVar("Entry")


def is_blank(text: str) -> bool:
    return not re.search(r"[^\s\ufeff\u200b\0]", text)


def _not_blank(text: str) -> str:
    if is_blank(text):
        raise PydanticCustomError("blank", "must not be blank")
    return text


def _sliced(source: object, handler: GetCoreSchemaHandler) -> core_schema.CoreSchema:
    schema = handler(source)
    validate = partial(_in_slices, schema.get("max_length"))
    return core_schema.no_info_wrap_validator_function(validate, schema)


def _in_slices(most: int | None, given: object, validate: ValidatorFunctionWrapHandler) -> object:
    """`validate` sees only a slice, so it cannot check the length of the whole."""
    if not (isinstance(given, list) and given):
        return validate(given)
    if most is not None and len(given) > most:
        lengths = {"max_length": most, "actual_length": len(given)}
        raise PydanticKnownError("too_long", {"field_type": "List", **lengths})
    valid: list[object] = []
    for start in paced(range(0, len(given), _SLICE)):
        try:
            valid += validate([_first_fields(one) for one in given[start : start + _SLICE]])
        except ValidationError as error:
            raise _moved_by(start, error) from None
    return valid


def _first_fields(given: object) -> object:
    if isinstance(given, dict) and len(given) > _MOST_FIELDS:
        return dict(islice(given.items(), _MOST_FIELDS))
    return given


def _moved_by(places: int, error: ValidationError) -> ValidationError:
    details = [
        InitErrorDetails(
            type=PydanticCustomError(one["type"], "{message}", {"message": one["msg"]}),
            loc=(int(one["loc"][0]) + places, *one["loc"][1:]),
            input=one["input"],
        )
        for one in error.errors(include_url=False)
    ]
    return ValidationError.from_exception_data(error.title, details)


# Every list in an input is one of these. It is checked only up to its first few errors.
Many = Annotated[list[Entry], GetPydanticSchema(_sliced)]
NotBlank = AfterValidator(_not_blank)
Text = Annotated[str, NotBlank]
Label = Annotated[str, Field(max_length=1000), NotBlank]
Reason = Annotated[
    str, Field(max_length=1000, description="Why. It is kept in the audit log."), NotBlank
]
DryRun = Annotated[
    bool, Field(description="Only say what would happen, and what the gate would say.")
]
Limit = Annotated[int, Field(ge=1, le=MAX_PAGE, description="The most entries to give.")]
Offset = Annotated[int, Field(ge=0, le=2**31, description="How many entries to skip.")]
IdempotencyKey = Annotated[
    str | None,
    Field(
        min_length=1,
        max_length=255,
        description="Makes a retry harmless. The `Idempotency-Key` header does the same.",
    ),
]


class Input(BaseModel):
    """Takes camelCase and twin spellings, and refuses any other field by name."""

    model_config = ConfigDict(extra="forbid", defer_build=True, allow_inf_nan=False)

    spellings: ClassVar[dict[str, str]] = {}

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        names = [field.alias or name for name, field in cls.model_fields.items()]
        twins = {b: a for pair in _TWINS for a, b in (pair, pair[::-1]) if a in names}
        spelt = twins | {name: name for name in names}
        cls.spellings = {to_camel(other): name for other, name in spelt.items()} | spelt

    @model_validator(mode="before")
    @classmethod
    def _respell(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        fields: dict[str, object] = {}
        for key, value in islice(given.items(), _MOST_FIELDS):
            if (name := cls.spellings.get(key, str(key))) in fields:
                raise ValueError(f"`{name}` is given twice, under two spellings")
            fields[name] = value
        return fields

    def body_for_gate(self) -> str:
        """What an approval is tied to. A dataset counts by its name, which the actions carry."""
        return self.model_dump_json(exclude={"dry_run", "idempotency_key", "dataset", "dataset_id"})


class InDataset(Input):
    dataset: Label | None = Field(default=None, description="The dataset's name.")
    dataset_id: Label | None = Field(default=None, description="Its id, in place of its name.")

    @property
    def names_a_dataset(self) -> bool:
        return self.dataset is not None or self.dataset_id is not None


def _from_base64(given: object) -> object:
    """The `base64` command and MIME break it into lines."""
    if not isinstance(given, str):
        return given
    try:
        return b64decode(given.replace("\r", "").replace("\n", ""), validate=True)
    except ValueError:
        raise ValueError("give the file's bytes in base64, not its path, URL or text") from None


class Upload(Input):
    """Over HTTP, `file` is the body, `content_type` its header, and the rest is in the query."""

    file: Annotated[bytes, BeforeValidator(_from_base64)] = Field(
        description="The file's bytes, in base64."
    )
    content_type: Label | None = Field(default=None, description="Its media type, if known.")


In = TypeVar("In", bound=Input)


def parse_input(model: type[In], fields: Mapping[str, object]) -> In:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        raise _refusal(error.errors(include_url=False)) from None


def check_nesting(value: object) -> None:
    level = [value]
    for _ in range(MAX_NESTING + 1):
        containers = [v for v in paced(level) if isinstance(v, dict | list)]
        if not containers:
            return
        level = [v for c in paced(containers) for v in (c.values() if isinstance(c, dict) else c)]
    raise too_deep()


def too_deep() -> Invalid:
    return Invalid(f"The JSON is nested more than {MAX_NESTING} levels deep.")


def _refusal(errors: list[ErrorDetails]) -> Refusal:
    # An unknown field comes first: it is usually the missing one, misspelt.
    errors.sort(key=lambda error: (error["type"] != "extra_forbidden", _absence(error) is None))
    problems = [_problem(error) for error in errors[:_SHOWN_PROBLEMS]]
    reason = "; ".join(f"`{p['field']}`: {p['problem']}" for p in problems)
    kind: type[Refusal] = _absence(errors[0]) or Invalid
    if errors[0]["type"] == "too_long" and errors[0]["loc"] == ("texts",):
        kind = TooLarge
    return kind(f"The request is not valid. {reason}.", problems=problems)


def _absence(error: ErrorDetails) -> type[Invalid] | None:
    absent = error["type"] in ("missing", "blank", "too_short") or error["input"] is None
    known = error["type"] != "extra_forbidden" and len(error["loc"]) == 1
    return _ABSENT.get(str(error["loc"][0])) if absent and known else None


def _problem(error: ErrorDetails) -> dict[str, str]:
    place = ".".join(str(part)[:64] for part in error["loc"]) or "body"
    message = "no such field" if error["type"] == "extra_forbidden" else error["msg"]
    return {
        "field": "".join(c if c.isprintable() else "?" for c in place),
        "problem": message.removeprefix("Value error, ").rstrip("."),
    }
