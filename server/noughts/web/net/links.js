// Opening a personal link, whose key works once. The key and its nonce stay saved until the real token is, so a lost
// reply, a reload or a second tab only repeats the request. Nothing is spent before the person has agreed.
import { codeOf } from "./socket.js";

/** @typedef {HeldSeat | HeldPlace} Held */

/** @param {Held} held */
const numberOf = (held) => ("seat" in held ? held.seat : held.player);

/** @param {unknown} error */
export const isWrongKey = (error) => ["bad_token", "bad_request"].includes(codeOf(error));

/**
 * Opens a link, and says whether it was used.
 * @param {import("./room-client.js").RoomClient} client
 * @param {{spend(link: SavedLink): Promise<void>}} spender The client of its room or its tournament.
 * @param {SavedLink} link
 * @param {string | undefined} ownToken The one that this browser already has there.
 * @param {(own: Held, linked: Held) => Promise<boolean>} agreesToSwitch
 */
export async function openLink(client, spender, link, ownToken, agreesToSwitch) {
  const { code, key, nonce } = link;
  try {
    const seats = [ownToken ?? "", key].map((token) => ({ room: code, token }));
    const held = ownToken ? await client.connection.listSeats(seats) : null;
    // A key that holds nothing may have been spent by this very browser, so it is still sent.
    const [own, linked] = seats.map((_, index) => held?.seats[index] ?? held?.places[index]);
    const isAgreed = !own || !linked || numberOf(own) === numberOf(linked) || (await agreesToSwitch(own, linked));
    // Another tab may have declined it meanwhile, and forgotten the nonce.
    if (isAgreed) await spender.spend(client.seats.saveLink(code, key, nonce));
    client.seats.forgetLink(link);
    return isAgreed;
  } catch (error) {
    if (isWrongKey(error)) client.seats.forgetLink(link);
    throw error;
  }
}
