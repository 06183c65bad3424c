// What the server sends, as far as the pages read it. Only the type checker loads this file.

type Mark = "X" | "O";

interface Player {
  seat: number;
  name: string;
  bot: string | null;
  online: boolean;
  score: number;
  left: boolean;
  can_offer_draw: boolean;
  rematch_after?: number | null;
}

interface Result {
  winner: Mark | null;
  reason: string;
  lines: string[][];
}

interface Deadline {
  mark: Mark;
  kind: string;
  at: number;
}

interface State {
  room: string;
  version: number;
  status: string;
  game: number;
  board: string;
  moves: string[];
  turn: Mark | null;
  players: Record<Mark, Player | null>;
  draw_offer: Mark | null;
  rematch_offer: Mark | null;
  clock: (Record<Mark, number> & { running: Mark | null; held?: number }) | null;
  result: Result | null;
  draws: number;
  spectators: number;
  quick: boolean;
  time_control: { initial: number; increment: number } | null;
  deadlines: Deadline[];
  move_due?: number | null;
}

interface Label {
  label: string;
  outcome: string;
  best: boolean;
  why: string;
}

interface Analysis {
  board: string;
  turn: Mark | null;
  result: Result | null;
  cells: Record<string, Label>;
}

interface Step {
  ply: number;
  mark: Mark;
  cell: string;
  best: string[];
  why: string;
  mistake: boolean;
  verdict: string;
  board: string;
}

interface Review {
  result: Result | null;
  summary: string;
  moves: Step[];
}

interface Task {
  id: string;
  title: string;
  prompt: string;
  board: string;
  pick: number | null;
}

interface Verdict {
  correct: boolean | null;
  message: string;
  task: Task;
  board: string | null;
  review: Review | null;
}

type Entered = { type: "joined"; room: string; seat: number; token: string | null; state: State; now: number };
type Changed = { type: "state"; state: State; now: number };

type Frame = { id?: number } & (
  | Entered
  | Changed
  | { type: "left"; reason: string }
  | { type: "pong"; healthy?: boolean }
  | { type: "error"; code: string; message: string }
);

/** The reply to each request that needs no room. */
interface Answers {
  list_rooms: { rooms: State[] };
  list_seats: { seats: ({ seat: number; state: State } | null)[]; now: number };
  analyze: Analysis;
  review: Review;
  practice: { task: Task; rules: string; topics: Record<string, string> };
  answer: Verdict;
}

type Ask<Type = string> = { type: Type; [field: string]: unknown };

/** All that is needed to get a seat back. */
interface Ticket {
  room: string;
  seat: number;
  token: string;
}
