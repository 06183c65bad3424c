// The types that several folders share, beside the protocol's in `net/wire.d.ts`.

type Mark = "X" | "O";

/** A request. */
type Ask<Type = string> = { type: Type; [field: string]: unknown };

/** All that is needed to get a seat back. */
interface Ticket {
  room: string;
  seat: number;
  token: string;
}

/** Starts a game from a position, and turns the page into its room. With no `bot`, it waits for a friend. */
type PlayFrom = (start: { board?: string; moves?: string[]; first: Mark }, bot?: string) => Promise<void>;

/** The translations of the scripts' messages, which the node puts in front of them. A plural has one for each form. */
declare const catalogue: Record<string, string | Record<string, string>>;

interface Window {
  /** Dialled by `boot.js`, while the rest was still on its way. */
  firstSocket?: WebSocket;
}
