// All that the server sends for a first visit to each page: compressed, with its headers and the socket's frames.
import { DRAW } from "../lib/game.js";
import { Link } from "../lib/link.js";
import { withVisitor } from "./browser.js";

export async function run(server) {
  const host = new Link(server.address);
  const { room } = await host.demand({ type: "create" });
  const { tournament } = await host.demand({ type: "create_tournament" });
  const paths = {
    home: "/",
    invitation: `/r/${room}`,
    solve: "/solve",
    practice: "/practice",
    review: `/review?moves=${DRAW.join("")}`,
    tournament: `/t/${tournament.code}`,
  };
  const bytes = {};
  for (const [name, path] of Object.entries(paths)) {
    bytes[name] = (await withVisitor(server, { roundTripMs: 0 }, (visit) => visit(path))).bytes;
  }
  return bytes;
}
