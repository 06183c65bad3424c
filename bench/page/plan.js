// What is measured in a browser. The store makes no difference to it.
const targets = ["noughts-embedded"];

export const pages = {
  invitation: { file: "page/invitation", targets, sizes: [false, true].map((handshake) => ({ roundTripMs: 400, handshake })), runs: 3 },
  bytes: { file: "page/bytes", targets, sizes: [{}] },
};
