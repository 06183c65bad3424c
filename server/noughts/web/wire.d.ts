// What the server sends, as far as the pages read it. Only the type checker loads this file.

type Mark = "X" | "O";

interface Player {
  seat: number;
  name: string;
  bot: string | null;
  program?: boolean;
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
  given: number;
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
  match?: { tournament: string; round: number; next_game_at: number | null; cause: string | null } | null;
}

interface Spot {
  cell: string;
  mark: Mark;
}

interface Stroke {
  line: string[];
  mark: Mark;
  role: string;
}

interface Sketch {
  lines: Stroke[];
  moves: Spot[];
  targets: Spot[];
  instead: boolean;
}

interface FinishedGame {
  game: number;
  moves: string[];
  given: number;
  result: Result;
  players: Record<Mark, string>;
  link: string;
}

interface Label {
  sketch: Sketch;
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
  first: Mark;
  moves: string[];
}

interface Step {
  ply: number;
  mark: Mark;
  cell: string;
  best: string[];
  why: string;
  mistake: boolean;
  verdict: string;
  kind: string | null;
  sketch: Sketch;
  board: string;
}

interface Review {
  result: Result | null;
  summary: string;
  moves: Step[];
  given: number;
  opens_at: number;
  players?: Partial<Record<Mark, string>>;
  link?: string;
}

interface Task {
  id: string;
  title: string;
  prompt: string;
  board: string;
  pick: number | null;
  theme: string;
  sketch: Sketch;
}

interface Verdict {
  correct: boolean | null;
  message: string;
  task: Task;
  board: string | null;
  review: Review | null;
  sketch: Sketch;
  explanation: { why: string; board: string; sketch: Sketch } | null;
}

interface Entrant {
  player: number;
  name: string;
  online: boolean;
  points: number;
  rank: number | null;
  left: boolean;
  program: boolean;
}

interface Standing {
  code: string;
  title: string;
  status: string;
  round: number;
  players: Entrant[];
  pairings: { room: string; players: (number | null)[]; games: number }[];
  open: boolean;
  time_control: State["time_control"];
}

interface TournamentReport {
  games: { round: number; X: number | null; O: number | null; moves: string[]; result: Result; link: string }[];
  players: { player: number; name: string; points: number; rank: number | null; moves: number; mistakes: Record<string, number> }[];
  positions: { board: string; kind: string; wrong: number; reached: number }[];
}

type TournamentFrame =
  | { type: "entered"; token: string | null; player: number | null; host: boolean; tournament: Standing }
  | { type: "tournament"; tournament: Standing }
  | { type: "boards"; boards: State[]; now: number };

type Entered = { type: "joined"; room: string; seat: number; token: string | null; state: State; now: number };
type Changed = { type: "state"; state: State; now: number };

type Frame = { id?: number } & (
  | Entered
  | Changed
  | TournamentFrame
  | { type: "left" | "left_tournament"; reason: string }
  | { type: "pong"; healthy?: boolean }
  | { type: "error"; code: string; message: string }
);

/** The reply to each request that changes nothing. */
interface Answers {
  list_rooms: { rooms: State[] };
  list_seats: { seats: ({ seat: number; state: State } | null)[]; now: number };
  list_games: { games: FinishedGame[] };
  analyze: Analysis;
  review: Review;
  practice: { task: Task; rules: string; topics: Record<string, string> };
  answer: Verdict;
  tournament_report: TournamentReport;
}

type Ask<Type = string> = { type: Type; [field: string]: unknown };

/** All that is needed to get a seat back. */
interface Ticket {
  room: string;
  seat: number;
  token: string;
}

interface Window {
  /** Dialled by `boot.js`, while the rest was still on its way. */
  firstSocket?: WebSocket;
}
