"""A connection's life, as one table. The browser's `net/phases.js` has the same one, less giving up."""

from enum import StrEnum, auto


class Phase(StrEnum):
    OUTSIDE = auto()
    """The client is in no room: not yet, or no longer."""
    ENTERING = auto()
    """The request to enter is sent, and sent again until it is answered."""
    INSIDE = auto()
    SWITCHING = auto()
    """The node is slow or has lost its store. Its socket is still used, while another is sought."""
    RECONNECTING = auto()
    """The socket is closed or silent. Requests wait for another, or for this one to speak."""
    GAVE_UP = auto()
    """The server has not come back. The seat is still ours."""


class Event(StrEnum):
    ENTER = auto()
    JOINED = auto()
    WORKS = auto()
    """The node has sent a state, or says that it is healthy."""
    STRUGGLES = auto()
    """The node is late with an answer, or says that it cannot save."""
    DROPPED = auto()
    OUT = auto()
    """The server has refused to let us in, or has put us out."""
    TIMED_OUT = auto()


# An event that is not in a phase's row changes nothing.
TRANSITIONS: dict[Phase, dict[Event, Phase]] = {
    Phase.OUTSIDE: {Event.ENTER: Phase.ENTERING},
    Phase.ENTERING: {Event.JOINED: Phase.INSIDE, Event.OUT: Phase.OUTSIDE},
    Phase.INSIDE: {Event.STRUGGLES: Phase.SWITCHING, Event.DROPPED: Phase.RECONNECTING, Event.OUT: Phase.OUTSIDE},
    Phase.SWITCHING: {
        Event.JOINED: Phase.INSIDE,
        Event.WORKS: Phase.INSIDE,
        Event.DROPPED: Phase.RECONNECTING,
        Event.OUT: Phase.OUTSIDE,
    },
    Phase.RECONNECTING: {
        Event.JOINED: Phase.INSIDE,
        Event.WORKS: Phase.INSIDE,
        Event.STRUGGLES: Phase.SWITCHING,
        Event.TIMED_OUT: Phase.GAVE_UP,
        Event.OUT: Phase.OUTSIDE,
    },
    Phase.GAVE_UP: {Event.ENTER: Phase.ENTERING, Event.OUT: Phase.OUTSIDE},
}
