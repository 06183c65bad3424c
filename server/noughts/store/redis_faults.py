"""Says what went wrong with Redis, and names the cure where waiting is not one."""

import re
from collections.abc import Mapping

from redis import exceptions

from noughts.store.base import StoreDown, StoreMisconfigured, StoreSlow
from noughts.store.redis_address import RedisAddress

FAULTS = (exceptions.RedisError, OSError)
MOVING = "the cluster is moving this site's slot; if that never ends, run redis-cli --cluster fix"
ACL = "~noughts:* &noughts:* +@all -@dangerous +info"

_CLUSTER_CAUSES = {
    **dict.fromkeys(("ASK", "TRYAGAIN"), MOVING),
    **dict.fromkeys(("MOVED", "CROSSSLOT"), "this site's slot has another master"),
    "CLUSTERDOWN": "the cluster is down",
}
_USE_CLUSTER = "Give it as {scheme}+cluster://host:port, with no database number"
# The first whose pattern is in the error. These are the words of Redis, of OpenSSL and of the system.
_CURES = {
    "not allowed in cluster mode": _USE_CLUSTER,
    "(?i)unknown command .?wait": (
        "It cannot wait for its replicas, so a failover would lose moves. To accept that, give --allow-data-loss"
    ),
    "cluster support disabled": "Give it as {scheme}://host:port",
    "no permissions|user executing the script|ACL failure": f"Give its user these rights with ACL SETUSER: {ACL}",
    "invalid username-password|Authentication required|without any password": (
        "Check the user:password@ in the URL, and percent-encode any punctuation in it"
    ),
}
_TLS_CURES = {
    "key usage extension|Missing (Authority|Subject) Key Identifier|not marked critical|invalid CA certificate": (
        "Python 3.13 and later check certificates strictly. Make the authority again with keyUsage=keyCertSign, "
        "or add ssl_exclude_verify_flags=VERIFY_X509_STRICT to the URL"
    ),
    "self.signed certificate|unable to get local issuer": "Add ssl_ca_certs=FILE to the URL, to name its authority",
    "certificate is not valid for": "Reach it by a name that its certificate holds, or add ssl_check_hostname=false",
    "No such file|PEM lib|certfile|NO_CERTIFICATE_OR_CRL|KEY_VALUES_MISMATCH|Permission denied|Is a directory": (
        "Check the files that the URL gives as ssl_ca_certs, ssl_certfile and ssl_keyfile"
    ),
}
# Redis hangs up on a client that it does not accept, and the alert that says why is often lost.
_HUNG_UP = re.compile("_ALERT_|reset by peer|Broken pipe|closed by server|Connection lost")
_CLIENT_CERTIFICATE = (
    "Unless it has tls-auth-clients no, Redis wants a client certificate from an authority that it trusts: "
    "give one in the URL as ssl_certfile=FILE&ssl_keyfile=FILE"
)
_USE_TLS = "If that port speaks TLS, begin the URL with rediss"


def explain(error: Exception, address: RedisAddress, has_been_up: bool) -> StoreDown:
    if isinstance(error, StoreDown):
        return error
    words = address.scrub(str(error)).rstrip(".?")
    if isinstance(error, TimeoutError | exceptions.TimeoutError | exceptions.BusyLoadingError):
        return StoreSlow(words or "no answer in time")
    cause = _CLUSTER_CAUSES.get(getattr(error, "status_code", ""))
    if cause and address.is_cluster:
        return StoreSlow(cause)
    if cause:
        return _misconfigured("it is a Redis Cluster", _USE_CLUSTER, address)
    cure = _cure(str(error), address, has_been_up)
    return _misconfigured(words, cure, address) if cure else StoreDown(words)


def risk_of_loss(settings: Mapping[str, str], address: RedisAddress) -> str:
    """Why a Redis with these settings would forget games, and the cure. Empty if it would not."""
    may_evict = settings.get("maxmemory", "0") != "0" and settings.get("maxmemory_policy", "noeviction") != "noeviction"
    risks = {
        "appendonly yes": settings.get("aof_enabled") == "0" and "has no append-only file",
        "appendfsync always": settings.get("appendfsync", "always") != "always" and "does not sync each write",
        "no-appendfsync-on-rewrite no": settings.get("no-appendfsync-on-rewrite") == "yes" and "stops syncing at times",
        "maxmemory-policy noeviction": may_evict and "evicts keys when it is full",
    }
    found = {cure: risk for cure, risk in risks.items() if risk}
    # A restart with `appendonly yes` would drop whatever it holds, so the running server is changed first.
    return (
        f"it {' and '.join(found.values())}, so it would forget games. "
        f"Run: {' && '.join(f'redis-cli {address.for_redis_cli} config set {each}' for each in found)}, "
        f"and put {'those settings' if len(found) > 1 else 'that setting'} in its redis.conf too."
        if found
        else ""
    )


def _cure(error: str, address: RedisAddress, has_been_up: bool) -> str | None:
    for pattern, cure in (_CURES | _TLS_CURES if address.has_tls else _CURES).items():
        if re.search(pattern, error):
            return cure
    if _HUNG_UP.search(error) and not has_been_up:
        return _CLIENT_CERTIFICATE if address.has_tls else _USE_TLS
    return None


def _misconfigured(words: str, cure: str, address: RedisAddress) -> StoreMisconfigured:
    return StoreMisconfigured(f"{words}. {cure.format(scheme='rediss' if address.has_tls else 'redis')}")
