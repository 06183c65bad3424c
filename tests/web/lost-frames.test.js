// Each exchange, with each of its frames lost, delayed or cut in turn, and then with its retry cut as well.
// The person must end up in their seat, exactly once, with a true picture of the room.
// `tests/requests` has every request to a room, with what others do meanwhile.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openLink } from "../../server/noughts/web/net/links.js";
import { World } from "./world.js";

// Shorter than the client's patience, longer than one try, and longer than any.
const FAULTS = ["lose", "cut", 1200, 6000, 20_000];
// Long enough to notice a silent socket and replace it.
const RECOVERY_MS = 10_000;

async function seated(world, device, ...moves) {
  const [tab, other] = [device.tab(), await world.peer("create", { mark: "O" })];
  await world.run(tab.open(other.state.room));
  await world.run(tab.join("Ann"));
  for (const [index, cell] of moves.entries())
    await (index % 2 ? other.ask("move", { cell }) : world.run(tab.act("move", { cell })));
  await world.pass(0);
  return [tab, other];
}

const names = ({ players }) => [players.X?.name, players.O?.name];

/** Each sets the scene, and gives the tab, the exchange, and what must be true of the room afterwards. */
const EXCHANGES = {
  async create(world, device) {
    const [tab, name] = [device.tab(), String(process.hrtime.bigint())];
    tab.seats.ownName.note(name, "friends");
    const once = async () => {
      const { rooms } = (await world.peer("list_rooms")).reply;
      assert.deepEqual(
        rooms.filter((room) => names(room).includes(name)).map(({ room }) => room),
        [tab.known.state.room],
      );
    };
    return [tab, () => tab.start({ type: "create", public: true }), once];
  },
  async join(world, device) {
    const [tab, host] = [device.tab(), await world.peer("create", { name: "Bo" })];
    await world.run(tab.open(host.state.room));
    return [
      tab,
      () => tab.join("Ann"),
      (state) => assert.deepEqual([...names(state), tab.known.mark], ["Bo", "Ann", "O"]),
    ];
  },
  async "quick match"(world, device) {
    const [tab, other] = [device.tab(), await world.peer("quick_match", { name: "Bo" })];
    const met = async (state) => {
      assert.deepEqual([state.room, names(state).sort()], [other.state.room, ["Anonymous", "Bo"]]);
      const third = await world.peer("quick_match");
      assert.equal(third.state.status, "waiting");
      await third.ask("leave");
    };
    return [tab, () => tab.start({ type: "quick_match" }), met];
  },
  async "one-use link"(world, device) {
    const { room, token } = (await world.peer("create", { bot: "easy" })).reply;
    const [tab, { key }] = [device.tab(), (await world.peer("create_link", { code: room, token })).reply];
    const isKept = () => assert.deepEqual([tab.known.ticket.token, tab.seats.links()], [token, []]);
    return [tab, () => openLink(tab, tab, tab.seats.saveLink(room, key)), isKept];
  },
  async reload(world, device) {
    const [old, other] = await seated(world, device, "b2", "a1");
    device.shut(old);
    const tab = device.tab(old.sessionStorage);
    return [tab, () => tab.open(other.state.room), () => assert.equal(tab.known.mark, "X")];
  },
  async move(world, device) {
    const [tab] = await seated(world, device, "b2", "a1");
    return [tab, () => tab.act("move", { cell: "c3" }), (state) => assert.deepEqual(state.moves, ["b2", "a1", "c3"])];
  },
  async "opponent's move"(world, device) {
    const [tab, other] = await seated(world, device, "b2");
    return [tab, () => other.ask("move", { cell: "a1" }), (state) => assert.deepEqual(state.moves, ["b2", "a1"])];
  },
  async "offer a draw"(world, device) {
    const [tab] = await seated(world, device, "b2");
    return [
      tab,
      () => tab.act("offer_draw"),
      (state) => assert.deepEqual([state.draw_offer, state.result], ["X", null]),
    ];
  },
};

/** Runs an exchange with the faults that `plan` gives for its frames, by number. Gives how many frames it had. */
async function trial(scene, plan, judge) {
  const world = new World();
  try {
    const device = world.device();
    const [tab, exchange, check] = await scene(world, device);
    let frames = 0;
    device.faultFor = () => plan[frames++];
    await world.run(exchange());
    const taken = frames;
    const delays = Object.values(plan).map((fault) => Number(fault) || 0);
    await world.pass(delays.length ? Math.max(...delays) + RECOVERY_MS : 0);
    await judge(world, device, tab, check);
    return taken;
  } catch (error) {
    throw new Error(`With the faults ${JSON.stringify(plan)}: ${error.message}`, { cause: error });
  } finally {
    await world.end();
  }
}

async function tryEachFault(context, scene, judge) {
  const frames = await trial(scene, {}, judge);
  assert.ok(frames > 0);
  let cases = 0;
  for (let frame = 0; frame < frames; frame++) {
    const plans = [
      ...FAULTS.map((fault) => ({ [frame]: fault })),
      ...[1, 2, 3, 4, 5, 6].map((later) => ({ [frame]: "cut", [frame + later]: "cut" })),
    ];
    for (const plan of plans) await trial(scene, plan, judge);
    cases += plans.length;
  }
  context.diagnostic(`${cases} cases`);
}

async function isSeatedOnceAndTrue(world, device, tab, check) {
  const { ticket, state } = tab.known;
  assert.ok(tab.connection.isConnected && !tab.ended && ticket, "The person is not in their seat.");
  assert.deepEqual(
    tab.seats.all().map(({ room, seat, token }) => ({ room, seat, token })),
    [ticket],
  );
  assert.equal(Object.keys(device.storage).filter((key) => key.includes("entry")).length, 0);
  const [held] = (await world.peer("list_seats", { seats: [{ room: ticket.room, token: ticket.token }] })).reply.seats;
  assert.deepEqual({ ...state, clock: null }, { ...held.state, clock: null });
  assert.ok(state.players[tab.known.mark].online);
  for (const { request, saved } of device.sent)
    assert.ok(saved.includes(request.nonce ?? request.token ?? ""), "A token or a nonce was sent before it was saved.");
  await check(state);
}

for (const [name, scene] of Object.entries(EXCHANGES)) {
  test(`${name} survives a fault in any frame`, (context) => tryEachFault(context, scene, isSeatedOnceAndTrue));
}

test("leave survives a fault in any frame", (context) =>
  tryEachFault(
    context,
    async (world, device) => {
      const [tab, other] = await seated(world, device, "b2");
      return [tab, () => tab.leave(), other];
    },
    (_world, _device, tab, other) =>
      assert.deepEqual([other.state.players.X.left, tab.known.ticket, tab.seats.all()], [true, null, []]),
  ));

test("a question survives a fault in any frame", (context) =>
  tryEachFault(
    context,
    (_world, device) => {
      const [tab, answers] = [device.tab(), []];
      return [tab, () => tab.query({ type: "analyze", moves: ["b2"] }).then(({ turn }) => answers.push(turn)), answers];
    },
    (_world, _device, tab, answers) => assert.deepEqual([answers, tab.connection.isConnected], [["O"], true]),
  ));
