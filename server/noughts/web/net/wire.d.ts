// Generated from the AsyncAPI document by `make wire-types`. Only the type checker loads this file.

type Frame =
  | StateFrame
  | JoinedFrame
  | RoomsFrame
  | SeatsFrame
  | GamesFrame
  | LeftFrame
  | LinkKeyFrame
  | ReportedFrame
  | ErrorFrame
  | QrCodeFrame
  | PongFrame
  | TournamentFrame
  | BoardsFrame
  | LeftTournamentFrame
  | ReportFrame
  | EnteredFrame
  | AnalysisFrame
  | ReviewFrame
  | TaskFrame
  | VerdictFrame;

interface Protocol {
  frame: Frame;
  replies: Replies;
}
interface StateFrame {
  type: "state";
  state: State;
  now: number;
  id?: string | number | null;
}
/**
 * A whole snapshot of a room, the same for everyone in it.
 */
interface State {
  room: string;
  version: number;
  status: string;
  game: number;
  board: string;
  moves: string[];
  turn: ("O" | "X") | null;
  players: {
    O: Player | null;
    X: Player | null;
  };
  draw_offer: ("O" | "X") | null;
  rematch_offer: ("O" | "X") | null;
  clock: Clock | null;
  result: Result | null;
  draws: number;
  spectators: number;
  public: boolean;
  quick: boolean;
  time_control: TimeControl | null;
  deadlines: Deadline[];
  move_due: number | null;
  given: number;
  match: Match | null;
  patient: boolean;
  claim_at: number | null;
  sharp: boolean;
  rematch_terms: Terms | null;
  reaction: Reaction | null;
  arranged: boolean;
  awaited: ("O" | "X")[];
}
interface Player {
  seat: number;
  name: string;
  bot: string | null;
  online: boolean;
  score: number;
  left: boolean;
  can_offer_draw: boolean;
  rematch_after: number | null;
  program: boolean;
}
/**
 * The milliseconds that each side had left when the state was sent.
 */
interface Clock {
  X: number;
  O: number;
  running: ("O" | "X") | null;
  held: number;
}
/**
 * Who won, and how the game ended.
 */
interface Result {
  winner: ("O" | "X") | null;
  reason: string;
  lines: [string, string, string][];
}
/**
 * A clock's settings, in seconds.
 */
interface TimeControl {
  initial: number;
  increment: number;
}
/**
 * What happens to `mark` at service time `at` (ms), unless they come back or make their first move.
 */
interface Deadline {
  mark: "O" | "X";
  kind: string;
  at: number;
}
/**
 * What makes a room one of a tournament's.
 */
interface Match {
  tournament: string;
  round: number;
  next_game_at: number | null;
  cause: string | null;
}
/**
 * The clock and the start of the games to come. With neither, a game is untimed and begins on the empty board.
 */
interface Terms {
  clock?: TimeControl | null;
  sharp: boolean;
}
interface Reaction {
  seat: number;
  reaction: string;
  number: number;
}
interface JoinedFrame {
  type: "joined";
  room: string;
  token: string | null;
  seat: number | null;
  mark: ("O" | "X") | null;
  state: State;
  now: number;
  site?: string;
  id?: string | number | null;
}
interface RoomsFrame {
  type: "rooms";
  rooms: State[];
  strangers: boolean;
  ids?: {
    [k: string]: (string | null)[];
  };
  id?: string | number | null;
}
interface SeatsFrame {
  type: "seats";
  seats: (HeldSeat | null)[];
  now: number;
  places: (HeldPlace | null)[];
  id?: string | number | null;
}
interface HeldSeat {
  seat: number;
  state: State;
}
/**
 * What a token holds in a tournament. The host has no `player` and no `name`.
 */
interface HeldPlace {
  player: number | null;
  host: boolean;
  name: string | null;
  title: string;
  status: string;
}
interface GamesFrame {
  type: "games";
  games: FinishedGame[];
  id?: string | number | null;
}
interface FinishedGame {
  game: number;
  moves: string[];
  given: number;
  result: Result;
  players: {
    O: string;
    X: string;
  };
  link: string;
}
interface LeftFrame {
  type: "left";
  reason: "closed" | "expired" | "left";
  message?: string | null;
  retry_after?: number | null;
  id?: string | number | null;
}
interface LinkKeyFrame {
  type: "link";
  key: string;
  id?: string | number | null;
}
interface ReportedFrame {
  type: "reported";
  id?: string | number | null;
}
interface ErrorFrame {
  type: "error";
  code: string;
  message: string;
  retry_after?: number | null;
  id?: string | number | null;
}
interface QrCodeFrame {
  type: "qr_code";
  rows: string[];
  id?: string | number | null;
}
interface PongFrame {
  type: "pong";
  healthy: boolean;
  id?: string | number | null;
}
interface TournamentFrame {
  type: "tournament";
  tournament: Standing;
  id?: string | number | null;
}
/**
 * A whole snapshot of a tournament, the same for everyone in it.
 */
interface Standing {
  code: string;
  title: string;
  version: number;
  status: string;
  round: number;
  players: Entrant[];
  pairings: Pairing[];
  open: boolean;
  time_control: TimeControl;
  nicknames: boolean;
  untimed: boolean;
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
interface Pairing {
  room: string;
  /**
   * @minItems 2
   * @maxItems 2
   */
  players: [number, number | null];
  games: number;
  unplayed: boolean;
}
interface BoardsFrame {
  type: "boards";
  boards: State[];
  now: number;
  id?: string | number | null;
}
interface LeftTournamentFrame {
  type: "left_tournament";
  reason: string;
  id?: string | number | null;
}
interface ReportFrame {
  type: "report";
  games: ReportedGame[];
  players: ReportedPlayer[];
  positions: HardPosition[];
  title: string;
  date: string | null;
  id?: string | number | null;
}
interface ReportedGame {
  round: number;
  X: number | null;
  O: number | null;
  moves: string[];
  given: number;
  result: Result;
  link: string;
  cause?: string | null;
}
interface ReportedPlayer {
  player: number;
  name: string;
  points: number;
  mistakes: {
    [k: string]: number;
  };
  rank: number | null;
  moves: number;
  real_name: string | null;
  accuracy: number | null;
}
/**
 * A position that players found hard. It stands for its turned and mirrored forms too.
 */
interface HardPosition {
  board: string;
  kind: string;
  wrong: number;
  reached: number;
}
interface EnteredFrame {
  type: "entered";
  token: string | null;
  player: number | null;
  host: boolean;
  tournament: Standing;
  rooms: OwnRoom[];
  id?: string | number | null;
}
interface OwnRoom {
  room: string;
  round: number;
  mark: "O" | "X";
}
interface AnalysisFrame {
  type: "analysis";
  board: string;
  turn: ("O" | "X") | null;
  result: Result | null;
  cells: {
    [k: string]: Label;
  };
  first: "O" | "X";
  threats: Sketch;
  moves: string[];
  id?: string | number | null;
}
interface Label {
  best: boolean;
  ideas: Idea[];
  in: number | null;
  label: string;
  outcome: "draw" | "loss" | "win";
  sketch: Sketch;
  why: string;
}
interface Idea {
  text: string;
  board: string;
  cell: string;
  sketch: Sketch;
}
interface Sketch {
  lines: Stroke[];
  moves: Spot[];
  targets: Spot[];
  instead: boolean;
}
interface Stroke {
  /**
   * @minItems 3
   * @maxItems 3
   */
  line: [string, string, string];
  mark: "O" | "X";
  role: "blocked" | "open" | "threat" | "win";
}
interface Spot {
  cell: string;
  mark: "O" | "X";
}
interface ReviewFrame {
  type: "review";
  result: Result | null;
  decisive: number | null;
  first_mistake: number | null;
  summary: string;
  moves: Step[];
  given: number;
  opens_at: number;
  players: {
    O: string;
    X: string;
  };
  link: string;
  id?: string | number | null;
}
interface Step {
  ply: number;
  mark: "O" | "X";
  cell: string;
  before: "draw" | "loss" | "win";
  after: "draw" | "loss" | "win";
  best: string[];
  why: string;
  mistake: boolean;
  verdict: string;
  board: string;
  kind: ("allowed_fork" | "missed_block" | "missed_fork" | "missed_win") | null;
  sketch: Sketch;
  ideas: Idea[];
}
interface TaskFrame {
  type: "task";
  task: Task;
  rules: string;
  topics: {
    [k: string]: string;
  };
  id?: string | number | null;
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
interface VerdictFrame {
  type: "verdict";
  correct: boolean | null;
  message: string;
  task: Task;
  board: string | null;
  review: Review | null;
  sketch: Sketch;
  explanation: Explanation | null;
  ideas: Idea[];
  id?: string | number | null;
}
interface Review {
  result: Result | null;
  decisive: number | null;
  first_mistake: number | null;
  summary: string;
  moves: Step[];
  given: number;
  opens_at: number;
}
interface Explanation {
  why: string;
  board: string;
  sketch: Sketch;
  ideas: Idea[];
}
/**
 * The reply to each request.
 */
interface Replies {
  create: JoinedFrame;
  join: JoinedFrame;
  resume: JoinedFrame;
  watch: JoinedFrame;
  quick_match: JoinedFrame;
  create_tournament: EnteredFrame;
  enter_tournament: EnteredFrame;
  watch_tournament: EnteredFrame;
  add_bot: StateFrame;
  rename: StateFrame;
  react: StateFrame;
  move: StateFrame;
  offer_draw: StateFrame;
  accept_draw: StateFrame;
  decline_draw: StateFrame;
  resign: StateFrame;
  claim: StateFrame;
  rematch: StateFrame;
  decline_rematch: StateFrame;
  leave: LeftFrame;
  set_entry: TournamentFrame;
  start_round: TournamentFrame;
  pair_latecomers: TournamentFrame;
  end_round: TournamentFrame;
  rename_player: TournamentFrame;
  remove_player: TournamentFrame;
  restore_player: TournamentFrame;
  finish_tournament: TournamentFrame;
  new_host_key: EnteredFrame;
  delete_tournament: LeftTournamentFrame;
  leave_tournament: LeftTournamentFrame;
  analyze: AnalysisFrame;
  review: ReviewFrame;
  practice: TaskFrame;
  answer: VerdictFrame;
  list_rooms: RoomsFrame;
  list_seats: SeatsFrame;
  list_games: GamesFrame;
  tournament_report: ReportFrame;
  qr_code: QrCodeFrame;
  ping: PongFrame;
  create_link: LinkKeyFrame;
  report_player: ReportedFrame;
}
