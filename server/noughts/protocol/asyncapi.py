"""The protocol as an AsyncAPI document, made from the models that the server itself reads and writes."""

from functools import cache
from typing import Any, get_type_hints
from urllib.parse import urlsplit

import msgspec
from pydantic.json_schema import models_json_schema

from noughts.game.analysis import Analysis
from noughts.game.board import Cell, Mark
from noughts.game.review import Review
from noughts.game.tasks import Task, Verdict
from noughts.protocol import admin, replies, tournament_replies
from noughts.protocol.errors import Code
from noughts.protocol.parsing import REQUESTS

Json = dict[str, Any]

# Every other request is answered with a `state`.
_ANSWERED_WITH = {
    "joined": "create join resume watch quick_match",
    "left": "leave",
    "rooms": "list_rooms admin_rooms",
    "seats": "list_seats",
    "games": "list_games",
    "analysis": "analyze",
    "review": "review",
    "task": "practice",
    "verdict": "answer",
    "qr_code": "qr_code",
    "pong": "ping",
    "entered": "create_tournament enter_tournament watch_tournament new_host_key",
    "left_tournament": "leave_tournament delete_tournament",
    "tournament": "set_entry start_round pair_latecomers end_round finish_tournament"
    " rename_player remove_player restore_player",
    "report": "tournament_report",
    "link": "create_link",
    "reported": "report_player",
    "site_status": "admin_status",
    "reports": "admin_reports",
    "blocks": "admin_blocks admin_block admin_unblock",
    "arranged": "admin_arrange",
    "results": "admin_results",
    "closed": "admin_close",
    "erased": "admin_erase",
    "host_key": "admin_host",
}
_PUSHED = ("joined", "state", "left", "tournament", "boards", "entered", "left_tournament")
_ABOUT = (
    "Send one JSON object in each text frame. Each request gets exactly one reply, in order, which repeats its `id`. "
    "Cells are a1 to c3, with a1 at the bottom left, and a board is nine of X, O and a full stop, top row first. "
    "With `?lang=es` after the address, every sentence for people is in that language. "
    "Ignore fields, values and frame types that you do not know."
)


def _frame(tag: str, *spread: type, **more: object) -> type:
    """The type of a frame that is put together from other types' fields."""
    fields = {name: hint for each in spread for name, hint in get_type_hints(each).items()} | more
    return msgspec.defstruct(f"{tag.title()}Frame", list(fields.items()), tag=tag)


def _frames() -> list[Any]:
    structs = [each for module in (replies, tournament_replies, admin) for each in vars(module).values()]
    tagged = [each for each in structs if isinstance(each, msgspec.StructMeta) and each.__struct_config__.tag]
    return [
        *(each for each in tagged if each is not tournament_replies.Entered),
        _frame("entered", tournament_replies.Entered, tournament=tournament_replies.Standing),
        _frame("analysis", Analysis, moves=list[Cell]),
        _frame("review", Review, players=dict[Mark, str], link=str),
        _frame("task", task=Task, rules=str, topics=dict[str, str]),
        _frame("verdict", Verdict),
    ]


def _as_draft_7(schema: Any) -> Any:
    """AsyncAPI's schemas are of that draft, which has another name for a tuple's items."""
    if isinstance(schema, list):
        return [_as_draft_7(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    plain = {key: _as_draft_7(value) for key, value in schema.items() if key != "prefixItems"}
    return plain | {"items": _as_draft_7(schema["prefixItems"])} if "prefixItems" in schema else plain


def _components() -> Json:
    """Requests and replies share some names, so each has its side in front."""
    schemas, messages = dict[str, Json](), dict[str, Json]()

    def add(side: str, kind: str, reference: Json) -> None:
        payload = schemas[reference["$ref"].rpartition("/")[2]]
        payload["required"] = sorted({"type", *payload.get("required", ())})
        payload["properties"]["id"] = {"type": ["string", "integer", "null"]}
        messages[f"{side}.{kind}"] = {"name": kind, "payload": reference}

    models: list[Any] = [(model, "validation") for model in REQUESTS.values()]
    by_model, found = models_json_schema(models, ref_template="#/components/schemas/request.{model}")
    schemas |= {f"request.{name}": schema for name, schema in found["$defs"].items()}
    for kind, model in REQUESTS.items():
        add("request", kind, by_model[model, "validation"])
    frames = _frames()
    references, found = msgspec.json.schema_components(frames, ref_template="#/components/schemas/reply.{name}")
    schemas |= {f"reply.{name}": schema for name, schema in found.items()}
    for frame, reference in zip(frames, references, strict=True):
        add("reply", frame.__struct_config__.tag, reference)
    schemas["reply.Error"]["properties"]["code"]["examples"] = [code.value for code in Code]
    return {"schemas": _as_draft_7(schemas), "messages": messages}


@cache
def _protocol() -> Json:
    channel, components = {"$ref": "#/channels/socket"}, _components()

    def using(side: str, *kinds: str) -> Json:
        return {"channel": channel, "messages": [{"$ref": f"#/channels/socket/messages/{side}.{k}"} for k in kinds]}

    answers = {request: reply for reply, requests in _ANSWERED_WITH.items() for request in requests.split()}
    operations = {
        kind: {
            "action": "receive",
            **using("request", kind),
            "reply": using("reply", answers.get(kind, "state"), "error"),
        }
        for kind in REQUESTS
    }
    messages = {name: {"$ref": f"#/components/messages/{name}"} for name in components["messages"]}
    return {
        "asyncapi": "3.1.0",
        "info": {"title": "noughts", "version": "1", "description": _ABOUT},
        "defaultContentType": "application/json",
        "channels": {"socket": {"address": "/ws", "messages": messages}},
        "operations": {**operations, "push": {"action": "send", **using("reply", *_PUSHED)}},
        "components": components,
    }


def document(site: str) -> bytes:
    """`site` is the address of the server's front page."""
    url = urlsplit(site)
    server = {"host": url.netloc, "pathname": url.path, "protocol": url.scheme.replace("http", "ws")}
    return msgspec.json.format(msgspec.json.encode(_protocol() | {"servers": {"this": server}}))
