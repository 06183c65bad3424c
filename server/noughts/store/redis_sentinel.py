"""What one Sentinel says of the master."""

from redis.asyncio.connection import Connection
from redis.exceptions import AuthenticationError, NoPermissionError, ResponseError

from noughts.store.base import StoreMisconfigured
from noughts.store.redis_master import Master, Opinion

_REFUSED = (
    "Sentinel refused the login. Add sentinel_password=… to the URL, with sentinel_username=… for an ACL user, "
    "who needs +sentinel|master +sentinel|get-master-addr-by-name"
)


async def ask_sentinel(service: str, connection: Connection) -> Opinion:
    # Only the second question names the new master from the moment of its promotion.
    questions = [("SENTINEL", each, service) for each in ("MASTER", "GET-MASTER-ADDR-BY-NAME")]
    try:
        await connection.send_packed_command(connection.pack_commands(questions), check_health=False)
        facts, master = await connection.read_response(), await connection.read_response()
    except (AuthenticationError, NoPermissionError):
        raise StoreMisconfigured(_REFUSED) from None
    if not master:
        raise ResponseError("Sentinel knows no master of that name")
    epoch, flags = (facts[facts.index(name) + 1] for name in (b"config-epoch", b"flags"))
    is_doubtful = b"_down" in flags or b"failover" in flags
    return Opinion(int(epoch), Master((master[0].decode(), int(master[1]))), is_doubtful=is_doubtful)
