// The browser's client on real sockets, driven by `clients.py`: a line of JSON in for each call, and one out.
import { createInterface } from "node:readline";
import WebSocket from "ws";
import { RoomClient } from "../../server/noughts/web/net/room-client.js";
import { PendingRequests } from "../../server/noughts/web/saved/pending.js";
import { Seats } from "../../server/noughts/web/saved/seats.js";
import { storage } from "../web/storage.js";

class Tab {
  async create(address, patient) {
    const stores = { localStorage: storage(), sessionStorage: storage() };
    const network = {
      dial: () => new WebSocket(`ws://${address}/ws`).on("error", () => {}),
      answers: async () => true,
    };
    this.client = new RoomClient(network, new Seats(stores), new PendingRequests(stores));
    this.client.seats.ownName.note("Ann", "friends");
    await this.client.start({ type: "create", patient });
    return [this.client.known.ticket.room, this.client.known.ticket.token];
  }

  async ask(requests) {
    const asked = requests.map(([type, fields]) =>
      type === "leave" ? this.client.leave() : this.client.act(type, fields),
    );
    return (await Promise.allSettled(asked)).flatMap(({ reason }) => reason?.message ?? []);
  }

  shows(version) {
    return this.#until(() => !this.client.known.ticket || this.client.known.state.version === version);
  }

  is_offline() {
    return this.#until(() => !this.client.connection.isConnected);
  }

  close() {
    this.client.close();
  }

  async #until(holds) {
    while (!holds())
      await new Promise((resolve) => {
        this.client.addEventListener("change", resolve, { once: true });
      });
  }
}

const tabs = {};
createInterface({ input: process.stdin }).on("line", async (line) => {
  const [id, tab, method, parameters] = JSON.parse(line);
  tabs[tab] ??= new Tab();
  console.log(JSON.stringify([id, await tabs[tab][method](...parameters)]));
});
