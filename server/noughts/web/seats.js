// What this browser remembers: its seats, which of them this tab holds, and the person's name.

const FORMAT = 1;
const PREFIX = "noughts.seat.";
const DAY_MS = 86_400_000;

/** Storage can be switched off or full. Play then goes on, with nothing remembered. */
function safely(action, otherwise = null) {
  try {
    return action();
  } catch {
    return otherwise;
  }
}

const keyOf = ({ room, seat }) => `${PREFIX}${room}.${seat}`;

export const savedName = () => safely(() => localStorage.getItem("noughts.name")) ?? "";

export const saveName = (name) => safely(() => localStorage.setItem("noughts.name", name));

export const claim = ({ room, seat }) => safely(() => sessionStorage.setItem(PREFIX + room, seat));

export function saveSeat(ticket, title) {
  const { room, seat, token } = ticket;
  const record = { format: FORMAT, room, seat, token, title, usedAt: Date.now() };
  safely(() => localStorage.setItem(keyOf(ticket), JSON.stringify(record)));
  claim(ticket);
}

export const forgetSeat = (ticket) => safely(() => localStorage.removeItem(keyOf(ticket)));

/** The last used first. */
function allSeats() {
  const seats = safely(() => Object.keys(localStorage), [])
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => safely(() => JSON.parse(localStorage.getItem(key))))
    .filter((seat) => seat?.format === FORMAT);
  for (const seat of seats) if (Date.now() - seat.usedAt > 30 * DAY_MS) forgetSeat(seat);
  return seats.sort((a, b) => b.usedAt - a.usedAt);
}

export const recentSeats = () => allSeats().filter(({ usedAt }) => Date.now() - usedAt < DAY_MS);

/** The seat that this tab held in the room; for a new tab, any that the browser holds. */
export function seatIn(room) {
  const claimed = safely(() => sessionStorage.getItem(PREFIX + room));
  return allSeats().find((each) => each.room === room && (claimed === null || String(each.seat) === claimed)) ?? null;
}
