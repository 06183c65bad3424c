"""Turns any frame into a request, or into a clear refusal."""

import json
from collections.abc import Callable
from typing import Annotated, Any, Literal, get_args

from pydantic import Field, TypeAdapter, ValidationError

from noughts.protocol.errors import Code, Refused
from noughts.protocol.fields import Request, RequestId
from noughts.protocol.requests import AnyRequest
from noughts.words import Message, t, words_of

REQUESTS: dict[str, type[Request]] = {model.model_fields["type"].default: model for model in get_args(AnyRequest)}
_ADAPTER: TypeAdapter[AnyRequest] = TypeAdapter(Annotated[AnyRequest, Field(discriminator="type")])
_validate_json: Callable[[bytes], AnyRequest] = _ADAPTER.validator.validate_json


class Rejected(Refused):
    """A request that is refused unread, or read no further than its `id`."""

    type: Literal["rejected"] = "rejected"

    def __init__(self, code: Code, message: str, request_id: RequestId, retry_after: int | None = None) -> None:
        super().__init__(code, message, retry_after)
        self.id = request_id


class BadRequest(Rejected):
    def __init__(self, message: str, request_id: RequestId = None) -> None:
        super().__init__(Code.BAD_REQUEST, message, request_id)


def read_request(frame: bytes) -> AnyRequest | BadRequest:
    """The request in a frame, or its refusal, which is to be answered in its place among the socket's requests."""
    try:
        return _validate_json(frame)
    except ValidationError:
        return _read_slowly(frame)


def _read_slowly(frame: bytes) -> AnyRequest | BadRequest:
    """Takes null for a field left out, and finds the `id` that a refusal must repeat."""
    try:
        fields: Any = json.loads(frame.decode())
    except (ValueError, RecursionError):
        # Translators: a frame is one message on a WebSocket. Only programmers see this and the next few.
        return BadRequest(t("A frame must be JSON, in UTF-8."))
    if not isinstance(fields, dict):
        return BadRequest(t("A frame must be one JSON object, such as {example}.", example='{"type": "create"}'))
    request_id = fields.get("id")
    if request_id is not None and type(request_id) not in (str, int):
        return BadRequest(t("The id must be a string or an integer."))
    if not isinstance(fields.get("type"), str) or fields["type"] not in REQUESTS:
        return BadRequest(t("The type must be one of: {types}.", types=", ".join(REQUESTS)), request_id)
    try:
        return _ADAPTER.validate_python({key: value for key, value in fields.items() if value is not None})
    except ValidationError as error:
        # Pydantic's own text repeats the input, which may be a token.
        fault = error.errors(include_input=False)[0]
        if fault["type"] == "value_error":
            return BadRequest(words_of(fault["ctx"]["error"]), request_id)
        field = ".".join(map(str, fault["loc"][1:])) or "request"
        problem = "Input should be an object" if fault["type"] == "model_type" else fault["msg"]
        # Pydantic's messages begin with "Input should", "String should" or "Field required".
        _, should, rest = problem.partition(" should ")
        # Translators: {field} is the English name of a part of a program's request.
        words = t("The {field} is missing or wrong.", field=field)
        # Only English has the details, as they are in pydantic's words.
        english = f"The {field} should {rest}." if should else words
        return BadRequest(Message.of(english, words.key, words.blanks), request_id)
