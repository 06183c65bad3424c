// Opening a personal link. Nothing that is saved changes until the server has said whose seat the key holds.
import { sentences, t } from "../language.js";
import { markOf } from "../net/marks.js";
import { codeOf, Refused } from "../net/socket.js";
import { agrees } from "../ui/ask.js";
import { complain, withdrawComplaint } from "../ui/controls.js";
import { byId } from "../ui/dom.js";
import { nameOf } from "./words.js";

/** @import { RoomClient } from "../net/room-client.js" */

const WRONG = sentences(
  t("That personal link is wrong or out of date."),
  t("If another device still has your seat, get a new one there."),
);

/** @param {{seat: number, state: State}} held */
const nameIn = ({ seat, state }) => nameOf(state, markOf(state, seat) ?? "X", null);

/** @param {string} saved @param {string} linked */
const agreesToSwitch = (saved, linked) =>
  agrees({
    question: t("Play as {name} here?", { name: linked }),
    // Translators: "Your games" is the heading of a list on the front page.
    detail: t("This browser already plays as {name} in this room. That seat stays in Your games.", { name: saved }),
    no: t("Keep my seat"),
    yes: t("Yes, switch"),
  });

/** @param {RoomClient} client @param {string} room @param {string} key */
async function takeSeat(client, room, key) {
  const saved = client.seats.seatIn(room);
  const tokens = saved && saved.token !== key ? [key, saved.token] : [key];
  const { seats } = await client.query({ type: "list_seats", seats: tokens.map((token) => ({ room, token })) });
  const [linked, other] = seats;
  if (!linked) throw new Refused("bad_token", WRONG);
  if (other && !client.isInside) await client.open(room);
  if (other && !(await agreesToSwitch(nameIn(other), nameIn(linked)))) return;
  const ticket = { room, seat: linked.seat, token: key };
  client.seats.save(ticket, linked.state);
  client.seats.claim(ticket);
  await client.open(room);
}

/** Whatever becomes of the key, the page ends up in the room. @param {RoomClient} client @param {string} room @param {string} key */
export async function addDevice(client, room, key) {
  withdrawComplaint();
  try {
    await takeSeat(client, room, key);
  } catch (error) {
    if (!client.isInside) await client.open(room);
    complain(codeOf(error) === "bad_request" ? new Refused("bad_token", WRONG) : error, byId("status"));
  }
}
