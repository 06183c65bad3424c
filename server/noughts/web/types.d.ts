// The types that several folders share, beside the protocol's in `net/wire.d.ts`.

type Mark = "X" | "O";

/** The reader's mark, or null for a spectator. */
type Me = Mark | null;

/** What an element can hold. */
type Child = Node | string;

/** A request. */
type Ask<Type = string> = { type: Type; [field: string]: unknown };

/** All that is needed to get a seat back. */
interface Ticket {
  room: string;
  seat: number;
  token: string;
}

type Network = import("./net/socket.js").Network;
type Picture = import("./ui/board.js").Picture;
type Board = import("./ui/board.js").Board;
type PendingRequests = import("./saved/pending.js").PendingRequests;
type SavedLink = import("./saved/seats.js").SavedLink;
type SavedSeat = import("./saved/seats.js").SavedSeat;
type Seats = import("./saved/seats.js").Seats;

/** Starts a game from a position, with the person to move, and shows its room. With no `bot`, it waits for a friend. */
type PlayFrom = (start: { board?: string; moves?: string[]; first: Mark }, bot?: string) => Promise<void>;

/** The translations of the scripts' messages, which the node puts in front of them. A plural has one for each form. */
declare const catalogue: Record<string, string | Record<string, string>>;

interface Window {
  /** Dialled by `boot.js`, while the rest was still on its way. */
  firstSocket?: WebSocket;
}
