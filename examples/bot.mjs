// Plays one game against the Easy bot, taking the cell that the server's solver likes best.
// Run it with Node 22 or later:  node examples/bot.mjs ws://127.0.0.1:8765/ws
const socket = new WebSocket(process.argv[2] ?? "ws://127.0.0.1:8765/ws");
const send = (request) => socket.send(JSON.stringify(request));
let mark;

socket.onopen = () => send({ type: "create", name: "Script", bot: "easy", program: true });
socket.onerror = () => {
  throw new Error(`Cannot reach ${socket.url}. Is a server there, and does the address end in /ws?`);
};
socket.onmessage = ({ data }) => {
  const frame = JSON.parse(data);
  if (frame.type === "error") throw new Error(frame.message);
  if (frame.type === "joined") mark = frame.mark;
  if (frame.type === "analysis") send({ type: "move", cell: Object.keys(frame.cells)[0] });
  if (frame.state?.turn === mark) send({ type: "analyze", board: frame.state.board });
  if (frame.state?.result) {
    console.log(frame.state.moves.join(" "), "won by", frame.state.result.winner ?? "nobody");
    socket.close();
  }
};
