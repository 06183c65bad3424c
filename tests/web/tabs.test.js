// Tabs of one browser, and outages that last.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openLink } from "../../server/noughts/web/net/links.js";
import { World } from "./world.js";

const scene = (name, story) =>
  test(name, async () => {
    const world = new World();
    await story(world, world.device()).finally(() => world.end());
  });

async function invited(world, device, tabs, fields) {
  const host = await world.peer("create", fields);
  const opened = Array.from({ length: tabs }, () => device.tab());
  await world.run(Promise.all(opened.map((tab) => tab.open(host.state.room))));
  return [host, ...opened];
}

scene("a tab that was looking on holds the seat that another tab took", async (world, device) => {
  const [host, first, second] = await invited(world, device, 2);
  await world.run(first.join("Ann"));
  await world.pass(1000);
  device.shut(first);
  await world.pass(1000);
  assert.deepEqual([second.known.mark, host.state.players.O.online, host.state.spectators], ["O", true, 0]);
});

scene("two tabs that join at once take one seat", async (world, device) => {
  const [, first, second] = await invited(world, device, 2);
  await world.run(Promise.all([first.join("Ann"), second.join("Ann")]));
  assert.ok(first.known.ticket);
  assert.deepEqual(first.known.ticket, second.known.ticket);
});

scene("a join whose answer never came is finished by the next tab", async (world, device) => {
  const [host, first] = await invited(world, device, 1);
  device.faultFor = (frame) => (frame.includes('"joined"') ? "lose" : undefined);
  first.join("Ann");
  await world.until(() => host.state.status === "playing");
  device.shut(first);
  device.faultFor = () => undefined;
  const second = device.tab();
  await world.run(second.open(host.state.room));
  assert.equal(second.known.mark, "O");
});

scene(
  "a link whose answer never came is finished by the next tab, which finds its key spent",
  async (world, device) => {
    const [host, first] = await invited(world, device, 1);
    await world.run(first.join("Ann"));
    const [{ room, token }, own] = [host.reply, first.known.ticket.token];
    const { key } = await host.ask("create_link", { code: room, token });
    const open = (tab) => openLink(tab, tab, tab.seats.saveLink(room, key), own, async () => true);
    // The first tab's tries all reach the server, and none is answered.
    device.faultFor = (frame) => (frame.includes('"joined"') ? "lose" : undefined);
    open(first);
    await world.pass(100);
    assert.deepEqual((await host.ask("list_seats", { seats: [{ room, token: key }] })).seats, [null]);
    device.faultFor = () => undefined;
    const second = device.tab();
    await world.run(open(second));
    assert.deepEqual([second.known.ticket.token, JSON.stringify(device.storage).includes(key)], [token, false]);
  },
);

scene("a tab that wakes to find its seat gone keeps the newer token, and takes that seat", async (world, device) => {
  const [host, old] = await invited(world, device, 1);
  await world.run(old.join("Ann"));
  const { token } = old.known.ticket;
  [old.isAsleep, device.sockets[0].isLost] = [true, true];
  await (await world.peer("resume", { room: host.state.room, token })).ask("leave");
  const fresh = device.tab();
  await world.run(fresh.open(host.state.room));
  await world.until(() => fresh.seatNotice);
  await world.run(fresh.join("Ann"));
  assert.notEqual(fresh.known.ticket.token, token);
  await world.pass(10_000);
  assert.deepEqual(
    old.seats.all().map((seat) => seat.token),
    [fresh.known.ticket.token],
  );
  assert.deepEqual(old.known.ticket, fresh.known.ticket);
});

scene("a seat outlasts a server that does not know it, and goes when it is left", async (world, device) => {
  const [host, first] = await invited(world, device, 1);
  await world.run(first.join("Ann"));
  device.shut(first);
  first.seats.restage(first.known.ticket, null);
  assert.deepEqual(first.seats.all(), []);
  const second = device.tab();
  await world.run(second.open(host.state.room));
  assert.deepEqual([second.known.mark, second.seats.all().length], ["O", 1]);
  await world.run(second.leave());
  assert.deepEqual(Object.keys(device.storage), []);
});

scene("one who loses the race for a seat is told, and watches", async (world, device) => {
  const [host, tab] = await invited(world, device, 1);
  await world.peer("join", { room: host.state.room });
  await world.run(tab.join("Ann"));
  await world.pass(1000);
  assert.deepEqual(
    [tab.seatNotice, host.state.spectators],
    ["Someone else took the seat first, so you are watching.", 1],
  );
  assert.deepEqual(Object.keys(device.storage), []);
});

scene("tabs share one seek, however they come to it", async (world, device) => {
  const tabs = [device.tab(), device.tab(), device.tab(), device.tab()];
  await world.run(Promise.all(tabs.slice(0, 2).map((tab) => tab.start({ type: "quick_match" }))));
  await world.run(tabs[2].start({ type: "quick_match" }));
  await world.run(tabs[3].open(tabs[0].known.state.room));
  await world.pass(1000);
  assert.deepEqual(
    tabs.map((tab) => Boolean(tab.known.seek)),
    [true, true, true, true],
  );
  const stranger = await world.peer("quick_match");
  await world.pass(1000);
  for (const tab of tabs)
    assert.deepEqual([tab.known.state.room, tab.known.state.status], [stranger.state.room, "playing"]);
});

for (const fault of [undefined, "lose"])
  scene(
    `every tab follows a seek that the server moves${fault ? ", though that frame is lost" : ""}`,
    async (world, device) => {
      const tabs = [device.tab(), device.tab()];
      for (const tab of tabs) await world.run(tab.start({ type: "quick_match" }));
      device.isOffline = true;
      for (const socket of device.sockets) socket.cut();
      await world.pass(3000);
      const stranger = await world.peer("quick_match");
      assert.equal(stranger.state.status, "waiting");
      device.faultFor = (frame) => (frame.includes('"joined"') && !frame.includes('"id"') ? fault : undefined);
      device.isOffline = false;
      await world.until(() => tabs.every((tab) => tab.connection.isConnected));
      await stranger.untilPlaying();
      await world.pass(10_000);
      for (const tab of tabs)
        assert.deepEqual([tab.known.state.room, Boolean(tab.known.mark), tab.ended], [stranger.state.room, true, null]);
      assert.deepEqual([tabs[0].seats.all().length, tabs[0].seats.hidden()], [1, []]);
    },
  );

for (const [way, goOn] of Object.entries({
  button: (tab) => tab.start({ type: "quick_match" }),
  link: (tab, room) => tab.open(room),
}))
  scene(`a paused seek goes on by its ${way} under the name that was changed meanwhile`, async (world, device) => {
    const first = device.tab();
    first.seats.ownName.note("Old", "friends");
    await world.run(first.start({ type: "quick_match" }));
    const { room } = first.known.state;
    device.shut(first);
    await world.pass(100);
    first.seats.ownName.note("New", "friends");
    const [stranger, second, shown] = [await world.peer("quick_match"), device.tab(), []];
    second.seats.ownName.confirm = async (name) => shown.push(name) && name;
    await world.run(goOn(second, room));
    const names = Object.values(stranger.state.players).map(({ name }) => name);
    assert.deepEqual([shown, names.sort()], [["New"], ["Anonymous", "New"]]);
  });

scene("stopping a seek stops it in every tab", async (world, device) => {
  const [first, second] = [device.tab(), device.tab()];
  for (const tab of [first, second]) await world.run(tab.start({ type: "quick_match" }));
  await world.run(first.leave());
  await world.pass(5000);
  assert.deepEqual([second.ended, second.seats.all()], ["The search was stopped in another tab", []]);
});

scene("a quick match after one that ended unseen is a new one", async (world, device) => {
  const [first, stranger] = [device.tab(), await world.peer("quick_match")];
  await world.run(first.start({ type: "quick_match" }));
  device.shut(first);
  await stranger.ask("resign");
  const second = device.tab();
  await world.run(second.start({ type: "quick_match" }));
  assert.ok(second.known.seek);
  await world.run(second.leave());
});

scene("after a long outage a tab is back within 3 s, having failed to dial only once", async (world, device) => {
  const [, tab] = await invited(world, device, 1);
  await world.run(tab.join("Ann"));
  device.isOffline = true;
  device.sockets[0].cut();
  await world.pass(150_000);
  assert.deepEqual([tab.connection.isConnected, device.sockets.length], [false, 2]);
  device.isOffline = false;
  assert.ok(await world.until(() => tab.connection.isConnected, 3000));
});

scene("on the clock, a network that changes silently is noticed and replaced within 3 s", async (world, device) => {
  const [, tab] = await invited(world, device, 1, { mark: "O", clock: { initial: 60 } });
  await world.run(tab.join("Ann"));
  device.sockets[0].isLost = true;
  assert.ok(await world.until(() => device.sockets.length === 2 && tab.connection.isConnected, 3000));
  await world.run(tab.act("move", { cell: "b2" }));
});

scene("a link with 2 s each way is slow, not broken", async (world, device) => {
  device.faultFor = () => 2000;
  const [, tab] = await invited(world, device, 1, { mark: "O" });
  await world.run(tab.join("Ann"));
  await world.pass(60_000);
  const dialled = device.sockets.length;
  await world.run(tab.act("move", { cell: "b2" }));
  await world.pass(60_000);
  assert.deepEqual([tab.known.state.moves, device.sockets.length], [["b2"], dialled]);
});

scene(
  "a button gives up on a server that is not there, and a second press takes no second room",
  async (world, device) => {
    const tab = device.tab();
    device.faultFor = (frame) => (frame.includes('"joined"') ? "cut" : undefined);
    await assert.rejects(world.run(tab.start({ type: "create" })), { code: "unreachable" });
    device.faultFor = () => undefined;
    await world.run(tab.start({ type: "create" }));
    assert.deepEqual(new Set(device.sent.map(({ request }) => request.token)), new Set([tab.known.ticket.token]));
  },
);

/** Ann is O. She asks on a dead link, X moves, and she opens two tabs at once. Gives the room, and the failures that she is shown. */
async function reopenedWhile(world, device, types, { minutesLater = 0, isClosed = true } = {}) {
  const [host, old] = await invited(world, device, 1);
  await world.run(old.join("Ann"));
  device.faultFor = () => "lose";
  for (const type of types) old.act(type).catch(({ message }) => !isClosed && message && device.failures.push(message));
  await world.pass(100);
  if (isClosed) device.shut(old);
  await host.ask("move", { cell: "b2" });
  device.faultFor = () => undefined;
  const now = Date.now;
  Date.now = () => now() + minutesLater * 60_000;
  // The last tab must find nothing left to do or to say.
  for (const count of [2, 1]) {
    for (let opened = 0; opened < count; opened++) device.tab();
    await world.pass(10_000);
  }
  Date.now = now;
  return [host.state, device.failures];
}

for (const isClosed of [true, false])
  scene(
    `requests that wait in ${isClosed ? "a closed" : "an open"} tab happen, or are named once`,
    async (world, device) => {
      const [state, failures] = await reopenedWhile(world, device, ["offer_draw", "resign"], { isClosed });
      assert.deepEqual(
        [state.result.reason, failures],
        ["resignation", ["Couldn't offer a draw. Your opponent has moved since."]],
      );
    },
  );

scene("a resignation from long before is named, and not sent", async (world, device) => {
  const [state, failures] = await reopenedWhile(world, device, ["resign"], { minutesLater: 2 });
  assert.deepEqual(
    [state.result, failures],
    [null, ["Couldn't resign. The page was closed before the server answered."]],
  );
});
