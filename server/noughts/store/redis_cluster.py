"""What one server of a Redis Cluster says of the slot that holds all of a site's keys."""

import re

from redis.asyncio.connection import Connection
from redis.crc import key_slot

from noughts.store.redis_master import Master, Opinion

HASH_TAG = "{site}"
SLOT = key_slot(HASH_TAG.encode())

# id ip:port@bus[,hostname[,…]] flags master ping pong epoch link slots…
_LINE = re.compile(r"^(\w+) (\S*):(\d+)@\d+,?([^,\s]*)\S* (\S+) \S+ \d+ \d+ (\d+) \S+(.*)", re.MULTILINE)
_RANGE = re.compile(r" (\d+)(?:-(\d+))?")


async def ask_cluster(connection: Connection) -> Opinion:
    await connection.send_command("CLUSTER", "NODES", check_health=False)
    return read_nodes((await connection.read_response()).decode(), connection.host)


def read_nodes(text: str, asked_host: str) -> Opinion:
    members, own_id, master, master_epoch = {}, "", None, -1
    voters, is_doubtful = [], False
    for node_id, ip, port, hostname, flags, epoch, slots in _LINE.findall(text):
        if "noaddr" in flags or "handshake" in flags:
            continue
        # A server that has met no other does not know its own address.
        endpoint = hostname or ip or asked_host, int(port)
        members[endpoint] = node_id
        if "myself" in flags:
            own_id = node_id
        if _RANGE.search(slots):
            voters.append(endpoint)
        if any(int(first) <= SLOT <= int(last or first) for first, last in _RANGE.findall(slots)):
            master, master_epoch, is_doubtful = (
                Master(endpoint, node_id),
                int(epoch),
                "fail" in flags.replace("nofailover", ""),
            )
    return Opinion(master_epoch, master, members, own_id, f"[{SLOT}-<-" in text, is_doubtful, voters)
